//! Release 0.1 kept new notes in local storage until the server had them. They go into the outbox.

use domain::{Creation, Edit, NoteId, RequestKey, Slot};
use leptos::task::spawn_local;
use serde::Deserialize;

use crate::{platform::storage, sync::outbox::Outbox};

const STORAGE_KEY: &str = "new:";

#[derive(Deserialize)]
struct LeftNote {
    id: NoteId,
    title: String,
    #[serde(default)]
    body: String,
    tags: Vec<String>,
    slot: Option<Slot>,
    key: RequestKey,
    made_at: f64,
}

pub fn send_left_over(outbox: Outbox) {
    let mut notes = storage::load_all::<LeftNote>(STORAGE_KEY);
    while let Some(first) = (0..notes.len()).min_by_key(|at| notes[*at].1.made_at as u64) {
        let (name, LeftNote { id, title, body, tags, slot, key, .. }) = notes.remove(first);
        outbox.put(
            key,
            text!(sync.new_note, name = title),
            Edit::Create(Creation { body, tags, slot, ..Creation::titled(id, title) }),
        );
        spawn_local(async move {
            outbox.kept(key).await;
            storage::remove(&format!("{STORAGE_KEY}{name}"));
        });
    }
}
