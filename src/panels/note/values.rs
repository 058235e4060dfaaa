//! A row for each property.

use domain::{NoteId, Property, PropertyKind, PropertyValue};
use leptos::{ev, prelude::*};

use super::note_data::NoteData;
use crate::{
    platform::names::note_title,
    ui::{Icon, Today},
    widgets::{
        app_state::AppState,
        fields::{Escape, choice_labels, choose, value_input},
        property_menus::{kind_icon, property_menu},
        triage,
    },
};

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
            {match kind.has_options() || kind.has_several() {
                true => opener(app, note, property, value),
                false if kind == PropertyKind::Date => {
                    view! {
                        <span class="dated">
                            {value_input(note, property, value, Escape::Saves, None)} {day_in_words(value)}
                            {time_button(app, note, property, value)}
                        </span>
                    }
                        .into_any()
                }
                false => value_input(note, property, value, Escape::Saves, None),
            }}
        </div>
    }
}

/// Covers the date field until that has the focus, since a browser writes dates in its own way.
fn day_in_words(value: Memo<Option<PropertyValue>>) -> AnyView {
    let today = Today::get();
    let words = move || {
        value
            .read()
            .as_ref()
            .and_then(PropertyValue::day)
            .map_or_else(|| text!(properties.empty), |day| today.label(day))
    };
    view! {
        <span class="day-words" aria-hidden="true">
            {words}
        </span>
    }
    .into_any()
}

fn time_button(app: AppState, note: NoteId, property: Memo<Property>, value: Memo<Option<PropertyValue>>) -> AnyView {
    let ask = move |event: ev::MouseEvent| {
        app.overlay.at(&event);
        triage::ask_time(app, property.get(), Vec::from_iter(value.get().map(|date| (note, date))));
    };
    let shown = move || {
        value.read().as_ref().and_then(PropertyValue::time).map_or_else(
            || view! { <small>{text!(remind.add_time)}</small> }.into_any(),
            |time| domain::clock_time(time).into_any(),
        )
    };
    view! {
        <button class="value" hidden=move || value.read().is_none() on:click=ask>
            {shown}
        </button>
    }
    .into_any()
}

/// A button that shows what is chosen, and opens a list to search. Related notes are links before it.
fn opener(app: AppState, note: NoteId, property: Memo<Property>, value: Memo<Option<PropertyValue>>) -> AnyView {
    let links = move || {
        let Some(PropertyValue::Notes(notes)) = value.get() else { return Vec::new() };
        let link = |other: domain::NoteLink| {
            view! {
                <a class="badge" href=move || app.url_state.with_other_note(other.id)>
                    {Icon::Relation.draw()}
                    <span>{note_title(&other.title)}</span>
                </a>
            }
        };
        notes.into_iter().map(link).collect()
    };
    let shown = move || match value.get() {
        None => view! { <small>{text!(properties.empty)}</small> }.into_any(),
        Some(PropertyValue::Notes(_)) => view! { <small>{text!(fields.change)}</small> }.into_any(),
        Some(value) => choice_labels(&property.read(), &value).into_any(),
    };
    let open = move |event: ev::MouseEvent| {
        app.overlay.at(&event);
        choose(app, note, &property.get());
    };
    let button = view! {
        <button class="value labels" aria-haspopup="listbox" on:click=open>
            <span class="unseen">{move || property.read().name.clone()}</span>
            {shown}
        </button>
    };
    match property.read_untracked().kind {
        PropertyKind::Relation => view! { <span class="labels">{links} {button}</span> }.into_any(),
        _ => button.into_any(),
    }
}
