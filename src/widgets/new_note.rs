//! Creating a note and opening it at once.

use domain::{BoardRef, ColumnId, Creation, Edit, NoteId, Numerals, RequestKey, ValueReader};
use leptos::{ev::MouseEvent, prelude::*};

use super::app_state::AppState;
use crate::{
    platform::{browser, session},
    ui::Icon,
};

#[component]
pub fn NewNoteButton() -> impl IntoView {
    let app = AppState::get();
    // The second click of a double-click makes nothing.
    let create = move |event: MouseEvent| {
        if event.detail() <= 1 {
            new_note(app)
        }
    };
    view! {
        <button class="button primary shrinks writes" on:click=create>
            {Icon::Plus.draw()}
            <span>{text!(note.new)}</span>
        </button>
    }
}

/// Opens it at once. It goes again if it is closed with nothing in it.
pub fn new_note(app: AppState) {
    fn open_fitted(app: AppState) {
        let note = fitted(app, titled(String::new()));
        if note.template.is_some() { open_new(app, note) } else { open_blank(app, note) }
    }
    let filters = app.url_state.filters.get_untracked();
    let is_plain = filters.conditions.is_empty() && app.url_state.view.read_untracked().template.is_none();
    match is_plain || *app.url_state.path.read_untracked() != "/notes" {
        true => open_blank(app, Creation { tags: filters.tags, ..titled(String::new()) }),
        false => lazily!(open_fitted(app: AppState)),
    }
}

pub fn open_blank(app: AppState, creation: Creation) {
    app.drafts.just_created.set_value(Some(creation.id));
    open_new(app, creation);
}

/// With what the view on screen asks of its notes.
pub fn fitted(app: AppState, mut note: Creation) -> Creation {
    let (shown, today) = (app.rows.shown.read_untracked(), browser::today());
    let board = note.slot.and_then(|slot| Some(shown.catalog.column(slot.column)?.0.id));
    note.template = app.url_state.view.get_untracked().on_board(board, &shown.catalog).template;
    let find_note = |title: &str| shown.note_titled(title);
    // An address has its numbers with a point.
    let reader = ValueReader {
        numerals: Numerals::Point,
        day_first: None,
        members: &shown.catalog.members,
        find_note: &find_note,
    };
    app.url_state.filters.read_untracked().fit(&mut note, &shown.catalog, &reader, (app.rows.reader.user, today));
    note
}

pub fn create_titled(app: AppState, title: String) {
    open_new(app, titled(title));
}

/// A note on no board, with a new id.
pub fn titled(title: String) -> Creation {
    Creation::titled(NoteId::from_random(browser::random), title)
}

pub fn open_new_board(app: AppState, title: String, columns: &str) {
    let creation = titled(title);
    let id = creation.id;
    app.edits.make(Edit::Create(creation));
    app.edits.follow_up(RequestKey::from_random(browser::random), Edit::AddBoard(id, new_columns(columns)));
    app.url_state.go(BoardRef::Note(id).path());
}

/// From their names, between commas.
pub fn new_columns(names: &str) -> Vec<(ColumnId, String)> {
    names.split(", ").map(|name| (ColumnId::from_random(browser::random), name.to_owned())).collect()
}

pub fn open_new(app: AppState, creation: Creation) {
    let id = creation.id;
    app.edits.make(Edit::Create(creation));
    if session::may_write() {
        app.url_state.open_note(Some(id));
    }
}
