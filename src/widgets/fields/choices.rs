//! Values that are chosen from a list: options, members and notes.

use domain::{
    Edit, NoteId, NoteLink, Person, Property, PropertyEdit, PropertyId, PropertyKind, PropertyValue, replica::same_name,
};
use leptos::prelude::*;

use crate::{
    platform::names::note_title,
    ui::{Icon, Item, matching},
    widgets::{
        app_state::AppState,
        assignees::member_item,
        note_labels::option_label,
        note_suggestions::{note_item, pick_note},
        people::avatar,
    },
};

pub fn choice_labels(property: &Property, value: &PropertyValue) -> Vec<AnyView> {
    let person = |person: &Person| {
        view! {
            <span class="person">
                <span aria-hidden="true">{avatar(person)}</span>
                {person.name.clone()}
            </span>
        }
        .into_any()
    };
    let note = |note: &NoteLink| {
        view! { <span class="badge">{Icon::Relation.draw()} <span>{note_title(&note.title)}</span></span> }.into_any()
    };
    match value {
        PropertyValue::People(people) => people.iter().map(person).collect(),
        PropertyValue::Notes(notes) => notes.iter().map(note).collect(),
        _ => value.items().into_iter().map(|option| option_label(property, option)).collect(),
    }
}

/// Opens the list to choose a note's value from. Choosing what it has takes that away.
pub fn choose(app: AppState, note: NoteId, property: &Property) {
    let id = property.id;
    let chosen = move || {
        let shown = app.rows.shown.read();
        shown.notes.get(&note).and_then(|row| row.value(id)).map_or(Vec::new(), PropertyValue::items)
    };
    let toggle = move |choice: &str, has: bool| {
        let edit = Edit::SetChoice { note, property: id, choice: choice.to_owned(), chosen: !has };
        move || app.edits.make(edit.clone())
    };
    match property.kind {
        PropertyKind::Person => app.overlay.search(text!(team.find), move |typed| {
            let items = app.catalog.get().members.into_iter().map(|member| {
                let has = chosen().contains(&member.person.id.to_string());
                member_item(&member.person, toggle(member.person.id.as_str(), has)).checked(has).stays()
            });
            matching(items, typed)
        }),
        PropertyKind::Relation => pick_note(app, text!(fields.find_note), move |found, typed| {
            let (chosen, shown) = (chosen(), app.rows.shown.read());
            let related = chosen.iter().filter_map(|id| Some(shown.summary(shown.notes.get(&id.parse().ok()?)?)));
            let related = related.map(|it| note_item(&it, toggle(it.id.as_str(), true)).checked(true).stays());
            let others = found.into_iter().filter(|it| it.id != note && !chosen.contains(&it.id.to_string()));
            let others = others.map(|it| note_item(&it, toggle(it.id.as_str(), false)).checked(false).stays());
            matching(related, typed).into_iter().chain(others).collect()
        }),
        _ => app.overlay.search(text!(properties.find_option), move |typed| options(app, (note, id), &chosen(), typed)),
    }
}

fn options(app: AppState, (note, id): (NoteId, PropertyId), chosen: &[String], typed: &str) -> Vec<Item> {
    let Some(property) = app.catalog.read().property(id).cloned() else { return Vec::new() };
    let several = property.kind == PropertyKind::MultiSelect;
    let item = |label: String, option: &str, is_new: bool| {
        let (choice, is_wanted) = (option.to_owned(), chosen.iter().all(|other| other != option));
        let edit = match several {
            true => Edit::SetChoice { note, property: id, choice, chosen: is_wanted },
            false => Edit::SetValue(note, id, is_wanted.then_some(PropertyValue::Text(choice))),
        };
        let addition = is_new.then(|| {
            Edit::UpdateProperty(id, PropertyEdit { add_options: vec![option.to_owned()], ..Default::default() })
        });
        let edit = addition.map_or(edit.clone(), |addition| Edit::Batch(vec![addition, edit]));
        let item = Item::new(label, move || app.edits.make(edit.clone()));
        if several { item.stays() } else { item }
    };
    let known = property.options.iter();
    let known = known.map(|it| item(it.clone(), it, false).color(property.color_of(it)).checked(chosen.contains(it)));
    let is_new = !typed.is_empty() && !property.options.iter().any(|option| same_name(option, typed));
    let new = is_new.then(|| item(text!(common.create, name = typed), typed, true).icon(Icon::Plus));
    matching(known, typed).into_iter().chain(new).collect()
}
