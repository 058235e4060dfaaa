//! New notes and cards. Each waits in local storage until the server has it.

use chrono::DateTime;
use domain::{NoteId, NoteSummary, RequestKey, Slot};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::edits::{Edits, Step};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::platform::{browser, error::AppError, storage, toasts::Toasts};

const STORAGE_KEY: &str = "new:";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PendingNote {
    pub id: NoteId,
    pub title: String,
    #[serde(default)]
    pub body: String,
    /// A note made under a tag filter gets those tags, or it would vanish as it appears.
    tags: Vec<String>,
    slot: Option<Slot>,
    /// The idempotency key. It is the same on every page that sends the note, so that is created once.
    key: RequestKey,
    /// Orders the creations that a later page finds.
    made_at: f64,
}

impl PendingNote {
    pub fn new(title: String, tags: Vec<String>, slot: Option<Slot>) -> Self {
        // Pasted lines are made within one millisecond, so those already waiting break the tie.
        let made_at = js_sys::Date::now() + storage::load_all::<Self>(STORAGE_KEY).len() as f64;
        Self {
            id: NoteId::from_random(browser::random),
            title,
            body: String::new(),
            tags,
            slot,
            key: RequestKey::from_random(browser::random),
            made_at,
        }
    }

    /// What to show until the server has answered.
    pub fn summary(&self) -> NoteSummary {
        NoteSummary {
            id: self.id,
            title: self.title.clone(),
            excerpt: String::new(),
            tags: Vec::new(),
            properties: Vec::new(),
            card: None,
            checklist: Default::default(),
            has_board: false,
            pinned: false,
            trashed: false,
            hidden: None,
            created_at: DateTime::UNIX_EPOCH,
            updated_at: DateTime::UNIX_EPOCH,
        }
    }

    /// `None` if it was refused.
    pub fn send(self, edits: Edits) -> LocalBoxFuture<'static, Option<()>> {
        let (storage_key, key) = (format!("{STORAGE_KEY}{}", self.id), self.key);
        storage::save(&storage_key, &self);
        let is_blank = self.title.is_empty() && self.body.is_empty();
        edits.record(if is_blank { Step::BlankNote(self.id, key) } else { Step::Sent(key) });
        let finish = move |created: &Option<()>| {
            storage::remove(&storage_key);
            created.unwrap_or_else(|| edits.forget(key));
        };
        edits.live.write(move |_| create_note(self.clone())).inspect(finish).boxed_local()
    }

    /// Sends what an earlier page could not.
    pub fn resume(edits: Edits, toasts: Toasts) {
        Effect::new(move || {
            let mut waiting: Vec<Self> =
                storage::load_all(STORAGE_KEY).into_iter().map(|(_, creation)| creation).collect();
            waiting.sort_by(|a, b| a.made_at.total_cmp(&b.made_at));
            for creation in waiting {
                let (name, sent) = (creation.title.clone(), creation.send(edits));
                spawn_local(async move {
                    if sent.await.is_none() {
                        toasts.error(text!(note.not_created, name));
                    }
                });
            }
        });
    }
}

#[server(input = Json)]
async fn create_note(creation: PendingNote) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    let PendingNote { id, title, body, tags, slot, key, .. } = creation;
    store
        .create_note(
            &actor.with_key(key),
            store::NewNote { id: Some(id), title, body, tags, slot, ..Default::default() },
        )
        .await?;
    Ok(())
}
