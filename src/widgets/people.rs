//! How a person appears.

use domain::{Person, UserId};
use leptos::prelude::*;

use crate::platform::session;

const COLORS: [&str; 9] = ["red", "orange", "yellow", "lime", "green", "sky", "blue", "purple", "pink"];

/// It stays the same through a change of name.
pub fn color_of(id: UserId) -> &'static str {
    COLORS[id.as_str().bytes().map(usize::from).sum::<usize>() % COLORS.len()]
}

/// Initials, on their person's colour.
pub fn avatar(Person { id, name, .. }: &Person) -> AnyView {
    let words = name.split(|c: char| !c.is_alphanumeric());
    let initials: String = words.filter_map(|word| word.chars().next()).take(2).flat_map(char::to_uppercase).collect();
    let color = color_of(*id);
    view! {
        <span
            class="avatar"
            data-color=color
            data-initials=initials
            role="img"
            aria-label=name.clone()
            title=name.clone()
        ></span>
    }
    .into_any()
}

/// An item of a list of the class `rows`. `facts` go under the name, and `controls` at the end.
pub fn person_row(person: &Person, facts: impl IntoView + 'static, controls: impl IntoView + 'static) -> AnyView {
    view! {
        <li>
            {avatar(person)} <p>
                <b>{person.name.clone()}</b>
                {session::is_me(person.id).then(|| view! { <span class="badge">{text!(team.you)}</span> })}
                <small>{person.email.clone()} {facts}</small>
            </p> {controls}
        </li>
    }
    .into_any()
}
