//! Creating a note and opening it at once.

use futures::FutureExt;
use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};

use super::app_state::AppState;
use crate::{platform::session, sync::pending_notes::PendingNote, ui::Icon};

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
    open_new(app, PendingNote::new(String::new(), app.url_state.filters.get_untracked().tags, None));
}

pub fn create_titled(app: AppState, title: String) {
    open_new(app, PendingNote::new(title, Vec::new(), None));
}

fn open_new(app: AppState, creation: PendingNote) {
    if !session::may_write() {
        return app.toasts.error(text!(team.read_only));
    }
    app.drafts.just_created.set_value(Some(creation.summary()));
    app.url_state.open_note(Some(creation.id));
    spawn_local(creation.send(app.edits).map(drop));
}
