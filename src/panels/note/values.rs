//! A row for each property, and the menus of those whose value is chosen.

use super::note_data::NoteData;
use domain::replica::same_name;
use domain::{NoteId, Person, Property, PropertyEdit, PropertyKind, PropertyValue};
use leptos::{ev, prelude::*};

use super::value_input::value_input;
use crate::{
    sync::edits::Edit,
    ui::{Icon, Item, matching},
    widgets::{
        app_state::AppState,
        assignees::member_item,
        people::avatar,
        property_menus::{kind_icon, property_menu},
    },
};

#[derive(Clone, Copy)]
struct Field {
    note: NoteId,
    property: Memo<Property>,
    value: Memo<Option<PropertyValue>>,
}

/// `first` is the definition as it was when the row appeared.
#[component]
pub fn PropertyRow(data: Memo<NoteData>, first: Property) -> impl IntoView {
    let app = AppState::get();
    let (note, id, kind) = (data.read_untracked().summary.id, first.id, first.kind);
    let property =
        Memo::new(move |_| data.read().properties.iter().find(|other| other.id == id).unwrap_or(&first).clone());
    let value = Memo::new(move |_| {
        let data = data.read();
        data.summary.properties.iter().find(|named| named.name == property.read().name).map(|named| named.value.clone())
    });
    let field = Field { note, property, value };
    let name = move || property.read().name.clone();
    let menu = move |event: ev::MouseEvent| {
        app.overlay.at(&event);
        property_menu(app, &property.read());
    };
    view! {
        <div class="detail">
            <button aria-haspopup="menu" aria-label=move || text!(common.options, name = name()) on:click=menu>
                {kind_icon(kind).draw()}
                <span>{name}</span>
            </button>
            {match kind {
                PropertyKind::Person => people(app, field),
                _ if kind.has_options() => choices(app, field),
                _ => value_input(note, property, value),
            }}
        </div>
    }
}

fn choices(app: AppState, field: Field) -> AnyView {
    let labels = move || {
        chosen(field).into_iter().map(|option| view! { <span class="tag">{option}</span> }.into_any()).collect()
    };
    opener(app, field, labels, (text!(properties.find_option), options))
}

fn people(app: AppState, field: Field) -> AnyView {
    let label = |person: &Person| {
        view! {
            <span class="person">
                <span aria-hidden="true">{avatar(person)}</span>
                {person.name.clone()}
            </span>
        }
        .into_any()
    };
    opener(app, field, move || assigned(field).iter().map(label).collect(), (text!(team.find), members))
}

fn members(app: AppState, field: Field, typed: &str) -> Vec<Item> {
    let Some(property) = field.property.try_with(|property| property.id) else { return Vec::new() };
    let items = app.catalog.get().members.into_iter().map(|member| {
        let has = assigned(field).iter().any(|other| other.id == member.person.id);
        let edit = Edit::SetChoice { note: field.note, property, choice: member.person.id.to_string(), chosen: !has };
        member_item(&member.person, move || app.edits.make(edit.clone())).checked(has).stays()
    });
    matching(items, typed)
}

fn assigned(field: Field) -> Vec<Person> {
    if let Some(Some(PropertyValue::People(people))) = field.value.try_get() { people } else { Vec::new() }
}

type Items = fn(AppState, Field, &str) -> Vec<Item>;

/// A button that shows what is chosen, and opens a list to search.
fn opener(
    app: AppState,
    field: Field,
    labels: impl Fn() -> Vec<AnyView> + Send + 'static,
    (prompt, items): (String, Items),
) -> AnyView {
    let shown = move || match labels() {
        none if none.is_empty() => view! { <small>{text!(properties.empty)}</small> }.into_any(),
        some => some.into_any(),
    };
    let open = move |event: ev::MouseEvent| {
        app.overlay.at(&event).search(prompt.clone(), move |typed| items(app, field, typed))
    };
    view! {
        <button class="value labels" aria-haspopup="listbox" on:click=open>
            <span class="unseen">{move || field.property.read().name.clone()}</span>
            {shown}
        </button>
    }
    .into_any()
}

/// The menu of a select's options. Choosing a selected option deselects it.
fn options(app: AppState, field: Field, typed: &str) -> Vec<Item> {
    let Some(Property { id, kind, options, .. }) = field.property.try_get() else { return Vec::new() };
    let (several, chosen) = (kind == PropertyKind::MultiSelect, chosen(field));
    let item = |label: String, option: &str, is_new: bool| {
        let (note, choice, is_wanted) = (field.note, option.to_owned(), chosen.iter().all(|other| other != option));
        let edit = match several {
            true => Edit::SetChoice { note, property: id, choice, chosen: is_wanted },
            false => Edit::SetValue(note, id, is_wanted.then_some(PropertyValue::Text(choice))),
        };
        let addition = is_new.then(|| {
            Edit::UpdateProperty(id, PropertyEdit { add_options: vec![option.to_owned()], ..Default::default() })
        });
        let item = Item::new(label, move || {
            _ = addition.clone().map(|edit| app.edits.make(edit));
            app.edits.make(edit.clone());
        });
        if several { item.stays() } else { item }
    };
    let known = options.iter().map(|option| item(option.clone(), option, false).checked(chosen.contains(option)));
    let is_new = !typed.is_empty() && !options.iter().any(|option| same_name(option, typed));
    let new = is_new.then(|| item(text!(common.create, name = typed), typed, true).icon(Icon::Plus));
    matching(known, typed).into_iter().chain(new).collect()
}

fn chosen(field: Field) -> Vec<String> {
    match field.value.try_get().flatten() {
        Some(PropertyValue::Choices(choices)) => choices,
        other => other.iter().map(ToString::to_string).collect(),
    }
}
