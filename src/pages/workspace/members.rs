//! The list of members, and an owner's menu for each.

use domain::{Member, Person, Role};
use leptos::prelude::*;

use crate::{
    platform::{names::role_name, session},
    ui::{Each, Icon, Item},
    widgets::{
        app_state::AppState,
        people::person_row,
        team::{Team, TeamChange},
    },
};

pub fn section(data: RwSignal<Team>) -> AnyView {
    let app = AppState::get();
    view! {
        <section class="setting">
            <h2>{text!(team.members)}</h2>
            <small>{text!(team.roles_hint)}</small>
            <ul class="rows" aria-label=text!(team.members)>
                <Each
                    each=move || data.read().members.clone()
                    key=Clone::clone
                    children=move |member| row(app, data, member)
                />
            </ul>
        </section>
    }
    .into_any()
}

fn row(app: AppState, data: RwSignal<Team>, member: Member) -> AnyView {
    let (person, role) = (member.person.clone(), role_name(member.role));
    if !session::is_owner() {
        return person_row(&person, (), view! { <span class="badge">{role}</span> });
    }
    let label = format!("{}{}{role}", person.name, text!(common.colon));
    let open = move |event: leptos::ev::MouseEvent| {
        app.overlay.at(&event).menu(member.person.name.clone(), items(app, &member, &data.read()))
    };
    person_row(
        &person,
        (),
        view! {
            <button class="button" aria-haspopup="menu" aria-label=label on:click=open>
                {role}
                {Icon::Switch.draw()}
            </button>
        },
    )
}

fn items(app: AppState, &Member { person: Person { id, ref name, .. }, role }: &Member, team: &Team) -> Vec<Item> {
    let confirmed = |label: String, warning: String, change: fn(_) -> TeamChange| {
        Item::new(label.clone(), move || {
            app.overlay.confirm(warning.clone(), label.clone(), move || change(id).make(app))
        })
    };
    let roles = [Role::Owner, Role::Editor, Role::Viewer];
    let count = team.shares.iter().filter(|share| share.maker == id).count();
    let mut items: Vec<_> = roles
        .map(|other| match other {
            Role::Viewer if count > 0 => {
                let warning = text!(team.links_end, name, count);
                confirmed(role_name(other), warning, |id| TeamChange::SetRole(id, Role::Viewer)).checked(false)
            }
            _ => Item::new(role_name(other), move || TeamChange::SetRole(id, other).make(app)).checked(other == role),
        })
        .into();
    if !session::is_me(id) {
        items.push(confirmed(text!(team.transfer), text!(team.transfer_hint, name), TeamChange::Transfer));
        items.push(confirmed(text!(team.remove), text!(team.remove_hint, name), TeamChange::Remove).danger());
    }
    items
}
