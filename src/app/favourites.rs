//! A person's favourite notes, and those that they opened last on this device.

use domain::{BoardRef, NoteId};
use leptos::prelude::*;

use crate::{
    platform::{names::note_title, storage},
    ui::{Each, Icon},
    widgets::app_state::AppState,
};

const STORAGE_KEY: &str = "recent";
const RECENT: usize = 3;

pub fn favourites() -> AnyView {
    let rows = AppState::get().rows;
    section(text!(tree.favourites), Icon::Star, Memo::new(move |_| rows.shown.read().favourites.clone()))
}

pub fn recent() -> AnyView {
    let (url_state, opened) = (AppState::get().url_state, RwSignal::new(Vec::<NoteId>::new()));
    Effect::new(move || {
        let mut notes: Vec<NoteId> = storage::load(STORAGE_KEY).unwrap_or_default();
        // One that is listed stays where it is, or it would move away under the pointer.
        if let Some(note) = url_state.note.get().filter(|note| !notes.contains(note)) {
            notes.insert(0, note);
            notes.truncate(RECENT);
            storage::save(STORAGE_KEY, &notes);
        }
        opened.set(notes);
    });
    section(text!(tree.recent), Icon::History, Memo::new(move |_| opened.get()))
}

fn section(heading: String, icon: Icon, ids: Memo<Vec<NoteId>>) -> AnyView {
    let AppState { rows, url_state, .. } = AppState::get();
    rows.hold(ids);
    let notes = Memo::new(move |_| {
        let shown = rows.shown.read();
        Vec::from_iter(ids.read().iter().filter_map(|id| Some((shown.link(*id)?, shown.notes[id].has_board))))
    });
    let link = move |(note, has_board): (domain::NoteLink, bool)| {
        let is_board = has_board && icon == Icon::Star;
        let href = move || if is_board { BoardRef::Note(note.id).path() } else { url_state.with_other_note(note.id) };
        view! {
            <a class="nav-link" href=href title=note_title(&note.title)>
                {icon.draw()}
                <span>{note_title(&note.title)}</span>
            </a>
        }
    };
    view! {
        <div class="sidebar-notes" role="group" aria-label=heading.clone() hidden=move || notes.read().is_empty()>
            <h2>{heading.clone()}</h2>
            <Each each=move || notes.get() key=Clone::clone children=link />
        </div>
    }
    .into_any()
}
