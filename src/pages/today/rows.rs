//! A section of Today, whose cards are ticked off and put off.

use chrono::Days;
use domain::NoteSummary;
use leptos::prelude::*;

use crate::{
    platform::{browser, names::note_title, session},
    ui::{Each, Icon, IconButton, MenuButton},
    widgets::{
        app_state::AppState,
        note_labels::{NoteFace, face_key, place_label},
        note_menu::note_menu,
        triage,
    },
};

const FIRST_SHOWN: usize = 30;

/// Nothing while it has no cards.
pub fn section(name: String, cards: Memo<Vec<NoteSummary>>) -> AnyView {
    let (most, label) = (RwSignal::new(FIRST_SHOWN), name.clone());
    let shown = move || Vec::from_iter(cards.read().iter().take(most.get()).cloned());
    let rest = move || {
        let count = cards.read().len().checked_sub(most.get()).filter(|count| *count > 0)?;
        Some(view! {
            <button class="button quiet" on:click=move |_| most.set(usize::MAX)>
                {text!(fields.more, count)}
            </button>
        })
    };
    view! {
        <section aria-label=label hidden=move || cards.read().is_empty()>
            <h2>{name} <small>{move || cards.read().len()}</small></h2>
            <ul class="tasks">
                <Each each=shown key=|note| (face_key(note), note.card.as_ref().map(|it| it.column)) children=row />
            </ul>
            {rest}
        </section>
    }
    .into_any()
}

fn row(note: NoteSummary) -> AnyView {
    let (app, id, title) = (AppState::get(), note.id, note_title(&note.title));
    let (is_finished, held) = (note.card.as_ref().is_some_and(|card| card.finished), StoredValue::new(note.clone()));
    let tick = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        triage::toggle_finished(app, &[held.get_value()]);
    };
    let later = (!is_finished).then(|| {
        view! {
            <IconButton
                icon=Icon::Right
                label=text!(today.put_off, name = &title)
                attr:class="icon-button writes"
                on:click=move |_| put_off(app, &[held.get_value()])
            />
        }
    });
    view! {
        <li data-note=id.to_string() class:open=move || app.url_state.note.get() == Some(id)>
            <input
                type="checkbox"
                checked=is_finished
                disabled=!session::may_write()
                aria-label=text!(today.finish, name = &title)
                on:click=tick
            />
            <a href=move || app.url_state.with_note(Some(id))>
                <strong>{title.clone()}</strong>
                <NoteFace note=NoteSummary {
                    excerpt: String::new(),
                    ..note.clone()
                } />
                <span class="note-meta">{note.card.as_ref().map(place_label)}</span>
            </a>
            {later}
            <MenuButton
                label=text!(common.options, name = &title)
                open=move || note_menu(app, &held.get_value(), Vec::new())
            />
        </li>
    }
    .into_any()
}

/// To tomorrow, or by a day if it is due later.
pub fn put_off(app: AppState, notes: &[NoteSummary]) {
    let due = notes.first().and_then(|note| domain::due_among(&note.properties)?.day());
    app.edits.make(triage::rescheduling(app, notes, due.unwrap_or_default().max(browser::today()) + Days::new(1)));
}
