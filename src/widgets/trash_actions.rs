//! The ways out of the trash.

use domain::NoteId;
use leptos::{prelude::*, task::spawn_local};

use super::app_state::AppState;
use crate::{sync::edits::Edit, ui::Icon};

#[component]
pub fn TrashActions(id: NoteId) -> impl IntoView {
    let AppState { url_state, edits, overlay, .. } = AppState::get();
    let delete = move || {
        if url_state.note.get_untracked() == Some(id) {
            url_state.open_note(None);
        }
        edits.make(Edit::Delete(id));
    };
    view! {
        <span class="trash-actions writes">
            <button class="button" on:click=move |_| edits.make(Edit::Restore(vec![id]))>
                {Icon::Restore.draw()}
                {text!(trash.restore)}
            </button>
            <button
                class="button danger"
                on:click=move |_| overlay.confirm(text!(trash.confirm), text!(trash.delete), delete)
            >
                {text!(trash.delete)}
            </button>
        </span>
    }
}

/// Not offered under a filter, which would hide some of what it deletes.
#[component]
pub fn EmptyTrash(total: Memo<usize>) -> impl IntoView {
    let AppState { url_state, edits, overlay, rows, .. } = AppState::get();
    let ask = move |_| {
        spawn_local(async move {
            rows.live.settle().await;
            let (seen, Some(count)) = (rows.latest_known(), total.try_get_untracked()) else { return };
            overlay.confirm(text!(trash.confirm_all, count), text!(trash.delete_all), move || {
                url_state.open_note(None);
                edits.make(Edit::EmptyTrashAsOf(seen));
            });
        });
    };
    view! {
        <Show when=move || total.get() != 0 && url_state.filters.read().is_empty()>
            <button class="button danger writes" on:click=ask>
                {text!(trash.delete_all)}
            </button>
        </Show>
    }
}
