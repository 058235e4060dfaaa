//! Assigning notes to members.

use domain::{
    Condition, ME, NoteId, NoteSummary, Order, Person, PropertyKind, PropertyValue, RequestKey, SortKey, View,
    ViewFilters,
};
use leptos::prelude::*;

use super::app_state::AppState;
use crate::{
    platform::{
        browser,
        session::{self, Session},
    },
    sync::edits::Edit,
    ui::{Icon, Item},
};

/// The address of the list of this person's pending cards, from every board.
pub fn my_cards() -> String {
    let filters = ViewFilters {
        conditions: vec![Condition::Assignee(ME.into()), Condition::Finished(false)],
        ..Default::default()
    };
    format!(
        "/notes?{}",
        View { filters, order: Order { by: SortKey::Column, descending: false }, ..Default::default() }.query()
    )
}

/// Opens the menu of members. Choosing one who is assigned to all the notes unassigns them.
pub fn assignee_menu(app: AppState, notes: &[NoteSummary]) {
    let (catalog, ids) = (app.catalog.get_untracked(), notes.iter().map(|note| note.id).collect::<Vec<_>>());
    let mut people: Vec<_> = catalog.members.into_iter().map(|member| member.person).collect();
    people.sort_by_key(|person| !session::is_me(person.id));
    let items = people.iter().map(|person| {
        let has = |note: &NoteSummary| {
            note.properties
                .iter()
                .any(|named| matches!(&named.value, PropertyValue::People(people) if people.contains(person)))
        };
        let assigned = notes.iter().all(has);
        let edit =
            Edit::Assign { notes: ids.clone(), user: person.id, assigned: !assigned, property: text!(team.assignee) };
        member_item(person, move || app.edits.make(edit.clone())).checked(assigned)
    });
    app.overlay.numbered_menu(text!(team.assign), items.collect());
}

/// A card made under "Assigned to me" is given its assignee as it is made, but not while there is no property for that.
pub fn assign_as_filtered(app: AppState, note: NoteId) {
    let is_filtered = app.url_state.filters.read_untracked().conditions.contains(&Condition::Assignee(ME.into()));
    let has_field = app.catalog.read_untracked().properties.iter().any(|it| it.kind == PropertyKind::Person);
    if let Some(session) = Session::get().filter(|_| is_filtered && !has_field) {
        app.edits.follow_up(
            RequestKey::from_random(browser::random),
            Edit::Assign { notes: vec![note], user: session.user, assigned: true, property: text!(team.assignee) },
        );
    }
}

pub fn member_item(person: &Person, run: impl Fn() + Send + Sync + 'static) -> Item {
    Item::new(&person.name, run).icon(Icon::Person).hint(if session::is_me(person.id) {
        text!(team.you)
    } else {
        person.email.clone()
    })
}
