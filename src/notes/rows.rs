//! Notes as a list.

use domain::{NoteSummary, SortKey};
use leptos::prelude::*;

use super::{TrashActions, note_menu};
use crate::{
    app_state::AppState,
    ui::{MenuButton, NoteFace, Today, face_key, note_title, pin_mark, place_label},
};

#[component]
pub fn Rows(notes: Memo<Vec<NoteSummary>>, trash: bool) -> impl IntoView {
    view! {
        <ul class="note-list" aria-label=if trash { text!(nav.trash) } else { text!(nav.notes) }>
            <For each=move || notes.get() key=row_key children=row />
        </ul>
    }
}

pub fn row_key(note: &NoteSummary) -> impl Eq + std::hash::Hash + use<> {
    (face_key(note), note.updated_at, note.card.as_ref().map(|card| (card.board.clone(), card.column_name.clone())))
}

fn row(note: NoteSummary) -> impl IntoView {
    let (app, today) = (AppState::get(), Today::get());
    let NoteSummary { id, created_at, updated_at, .. } = note;
    let when = move || {
        today.label_instant(if app.address.view.read().order.by == SortKey::Created { created_at } else { updated_at })
    };
    view! {
        <li data-note=id.to_string() class:open=move || app.address.note.get() == Some(id)>
            <a href=move || app.address.with_note(Some(id))>
                <strong>{pin_mark(note.pinned)} {note_title(&note.title)}</strong>
                <span class="note-meta">{note.card.as_ref().map(place_label)} <time>{when}</time></span>
                <NoteFace note=note.clone() />
            </a>
            {if note.trashed { view! { <TrashActions id /> }.into_any() } else { row_menu(app, note) }}
        </li>
    }
}

pub fn row_menu(app: AppState, note: NoteSummary) -> AnyView {
    let label = text!(common.options, name = note_title(&note.title));
    view! { <MenuButton label open=move || note_menu(app, &note, Vec::new()) /> }.into_any()
}
