//! Creating a note and opening it at once.

use domain::{Creation, Edit, NoteId};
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
        <button class="button primary writes" on:click=create>
            {Icon::Plus.draw()}
            {text!(note.new)}
        </button>
    }
}

/// Opens it at once. It goes again if it is closed with nothing in it.
pub fn new_note(app: AppState) {
    let creation = Creation { tags: app.url_state.filters.get_untracked().tags, ..titled(String::new()) };
    app.drafts.just_created.set_value(Some(creation.id));
    open_new(app, creation);
}

pub fn create_titled(app: AppState, title: String) {
    open_new(app, titled(title));
}

/// A note on no board, with a new id.
pub fn titled(title: String) -> Creation {
    Creation::titled(NoteId::from_random(browser::random), title)
}

pub fn open_new(app: AppState, creation: Creation) {
    let id = creation.id;
    app.edits.make(Edit::Create(creation));
    if session::may_write() {
        app.url_state.open_note(Some(id));
    }
}
