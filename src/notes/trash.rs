//! Putting notes in the trash, and the two ways out of it.

use std::sync::Arc;

use domain::{NoteId, RequestKey};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use crate::{
    address::Address,
    fault::Fault,
    live::Live,
    ui::{Icon, Toast, Toasts},
};

#[derive(Clone, Copy)]
pub struct Trash {
    live: Live,
    toasts: Toasts,
}

impl Trash {
    pub fn get() -> Self {
        Self { live: Live::get(), toasts: Toasts::get() }
    }

    /// Offers Undo afterwards.
    pub fn put(self, ids: Vec<NoteId>) {
        let sent = ids.clone();
        let trashed = self.live.write(move |key| trash_notes(key, sent.clone()));
        spawn_local(async move {
            if let Some(count) = trashed.await {
                let text = text!(trash.moved, count);
                let undo = Arc::new(move || self.restore(ids.clone()));
                self.toasts.show(Toast { text, action: Some((text!(common.undo), undo)), ..Toast::default() });
            }
        });
    }

    fn restore(self, ids: Vec<NoteId>) {
        self.live.send(move |key| restore_notes(key, ids.clone()));
    }
}

#[component]
pub fn TrashActions(id: NoteId) -> impl IntoView {
    let (trash, address) = (Trash::get(), Address::get());
    let delete = move |_| {
        if window().confirm_with_message(&text!(trash.confirm)).unwrap_or_default() {
            if address.note.get() == Some(id) {
                address.open_note(None);
            }
            trash.live.send(move |key| delete_note(key, id));
        }
    };
    view! {
        <span class="trash-actions">
            <button class="button" on:click=move |_| trash.restore(vec![id])>{Icon::Restore.draw()} {text!(trash.restore)}</button>
            <button class="button danger" on:click=delete>{text!(trash.delete)}</button>
        </span>
    }
}

#[server(input = Json)]
async fn trash_notes(key: RequestKey, ids: Vec<NoteId>) -> Result<usize, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.trash_notes(&actor.with_key(key), &ids).await?.value)
}

#[server(input = Json)]
async fn restore_notes(key: RequestKey, ids: Vec<NoteId>) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.restore_notes(&actor.with_key(key), &ids).await?;
    Ok(())
}

#[server(input = Json)]
async fn delete_note(key: RequestKey, id: NoteId) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    store.delete_notes(&actor.with_key(key), &[id]).await?;
    Ok(())
}
