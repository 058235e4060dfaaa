//! How notes and boards are named and labelled wherever they appear.

use domain::{BoardLink, BoardRef, NamedValue, NoteSummary, PropertyValue};
use leptos::prelude::*;

use super::{Icon, Today};

pub fn note_title(title: &str) -> String {
    if title.is_empty() { text!(note.untitled) } else { title.to_owned() }
}

pub fn board_name(board: &BoardLink) -> String {
    if board.id == BoardRef::Workspace { text!(board.workspace) } else { note_title(&board.title) }
}

/// The first words of a note, its tags and property values, and whether it has a board.
#[component]
pub fn NoteFace(note: NoteSummary) -> impl IntoView {
    let tags = note.tags.into_iter().map(|tag| view! { <span class="tag" data-color=tag.color>{tag.name}</span> });
    let values = note.properties.into_iter().map(value_badge);
    let board = note.has_board.then(|| view! { <span class="badge">{Icon::Board.draw()} {text!(board.own)}</span> });
    let excerpt = (!note.excerpt.is_empty()).then(|| view! { <span class="excerpt">{note.excerpt}</span> });
    view! { {excerpt} <span class="labels">{tags.collect_view()} {values.collect_view()} {board}</span> }
}

fn value_badge(NamedValue { name, value }: NamedValue) -> AnyView {
    match value {
        PropertyValue::Date(day) => {
            let today = Today::get();
            view! {
                <span class="badge" class:today=move || today.day() == Some(day)>
                    {Icon::Calendar.draw()}
                    <time datetime=day.to_string()>{move || format!("{name} · {}", today.label(day))}</time>
                </span>
            }
            .into_any()
        }
        PropertyValue::Checked(true) => view! { <span class="badge">{Icon::Check.draw()} {name}</span> }.into_any(),
        PropertyValue::Checked(false) => ().into_any(),
        other => view! { <span class="badge">{format!("{name} · {other}")}</span> }.into_any(),
    }
}
