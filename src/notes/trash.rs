//! The ways out of the trash.

use domain::NoteId;
use leptos::prelude::*;

use crate::{app_state::AppState, edits::Edit, ui::Icon};

#[component]
pub fn TrashActions(id: NoteId) -> impl IntoView {
    let AppState { address, edits, overlay, .. } = AppState::get();
    let delete = move || {
        if address.note.get_untracked() == Some(id) {
            address.open_note(None);
        }
        edits.make(Edit::Delete(id));
    };
    view! {
        <span class="trash-actions writes">
            <button class="button" on:click=move |_| edits.make(Edit::Restore(vec![id]))>{Icon::Restore.draw()} {text!(trash.restore)}</button>
            <button class="button danger" on:click=move |_| overlay.confirm(text!(trash.confirm), text!(trash.delete), delete)>
                {text!(trash.delete)}
            </button>
        </span>
    }
}

/// Not offered under a filter, which would hide some of what it deletes.
#[component]
pub fn EmptyTrash(total: Memo<usize>) -> impl IntoView {
    let AppState { address, edits, overlay, .. } = AppState::get();
    let empty = move || {
        address.open_note(None);
        edits.make(Edit::EmptyTrash);
    };
    let ask = move |_| overlay.confirm(text!(trash.confirm_all, count = total.get()), text!(trash.delete_all), empty);
    view! {
        <Show when=move || total.get() != 0 && address.filters.read().is_empty()>
            <button class="button danger writes" on:click=ask>{text!(trash.delete_all)}</button>
        </Show>
    }
}
