//! Typing a row's title. What is typed waits in local storage, with the title that it replaces, and so outlasts a reload.

use domain::{Edit, NoteId};
use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::HtmlInputElement;

use super::state::Table;
use crate::{
    platform::{keyboard, storage, toasts::Toast},
    widgets::{app_state::AppState, quick_add},
};

const STORAGE_KEY: &str = "title:";

/// Saves the titles that an earlier page has left half typed, unless their notes have been renamed since.
pub fn resume(app: AppState) {
    for (id, (typed, old)) in storage::load_all::<(String, String)>(STORAGE_KEY) {
        let Ok(id) = id.parse::<NoteId>() else { continue };
        spawn_local(async move {
            let rows = app.rows;
            rows.live.until(&|| rows.outbox.is_loaded() && rows.is_restored.get_untracked()).await;
            if rows.fetch_rows(rows.lacking(&[id])).await.is_ok() {
                storage::remove(&format!("{STORAGE_KEY}{id}"));
                match rows.shown.with_untracked(|shown| shown.link(id)) {
                    Some(note) if note.title == typed => {}
                    Some(note) if note.title == old => rename(app, id, typed).await,
                    _ => say_unsaved(app, &typed),
                }
            }
        });
    }
}

async fn rename(app: AppState, note: NoteId, title: String) {
    if app.edits.outcome(Edit::Rename(note, title.clone())).await.is_none() {
        say_unsaved(app, &title);
    }
}

fn say_unsaved(app: AppState, typed: &str) {
    app.toasts.show(Toast { text: text!(properties.refused, typed), stays: true, ..Toast::default() });
}

/// Renames a note, or else makes one in the group of this key with each Enter.
pub fn title_input(table: Table, note: Option<NoteId>, group: Vec<String>) -> AnyView {
    let (app, key) = (table.app, format!("{STORAGE_KEY}{}", note.map(|id| id.to_string()).unwrap_or_default()));
    let old =
        note.and_then(|id| Some(app.rows.shown.read_untracked().notes.get(&id)?.title.clone())).unwrap_or_default();
    let left = storage::load::<(String, String)>(&key).filter(|(_, replaced)| *replaced == old);
    let first = left.map_or_else(|| old.clone(), |(typed, _)| typed);
    let state = ArcStoredValue::new((first.clone(), old, key, group));
    let line = ArcRwSignal::new(first.clone());
    let (on_input, on_enter) = (line.clone(), line.clone());
    let finish = {
        let state = state.clone();
        move |keeps: bool| {
            let (typed, old, key, group) = &mut *state.write_value();
            let title = std::mem::replace(typed, old.clone()).trim().to_owned();
            if keeps && title != *old {
                match note {
                    Some(note) => spawn_local(rename(app, note, title)),
                    None => {
                        let new = table.new_note(title, group);
                        spawn_local(async move { _ = quick_add::create(app, new, None).await });
                    }
                }
            }
            storage::remove(key);
        }
    };
    let (on_leaving, on_key) = (finish.clone(), finish);
    on_cleanup(move || on_leaving(true));
    let press = move |event: ev::KeyboardEvent| {
        let input = event_target::<HtmlInputElement>(&event);
        if keyboard::pressed(&event, "Escape") {
            on_key(false);
        } else if keyboard::pressed(&event, "Enter") && note.is_none() && !input.value().trim().is_empty() {
            event.prevent_default();
            on_key(true);
            input.set_value("");
            on_enter.set(String::new());
        }
    };
    let keep = move |event| {
        let (typed, old, key, _) = &mut *state.write_value();
        *typed = event_target_value(&event);
        storage::save(key, &(&*typed, &*old));
        on_input.set(typed.clone());
    };
    let marks = note.is_none().then_some(move || quick_add::marks(&line.read(), table.board.is_some()));
    view! {
        <input class="value" aria-label=text!(table.title) value=first on:input=keep on:keydown=press />
        {marks}
    }
    .into_any()
}
