//! Gets typing to the server. A draft outlives its editor, and until it is saved it is also in local storage, so it
//! outlives the tab.

use std::{collections::HashMap, sync::Arc, time::Duration};

use domain::{Error, Note, NoteId, NoteSummary, RequestKey};
use futures::lock::Mutex;
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::load_note;
use crate::{
    address::Address,
    browser,
    fault::Fault,
    live::Live,
    ui::{Toast, Toasts, note_title},
};

const TYPING_PAUSE: Duration = Duration::from_millis(400);
const RETRY_PAUSE: Duration = Duration::from_secs(3);
const KEPT_AS: &str = "draft:";

#[derive(Clone, Copy)]
pub struct Drafts {
    /// A note that this tab has only just asked for. Its panel opens without waiting for the server.
    pub newborn: StoredValue<Option<NoteSummary>>,
    /// Those that are open or unsaved.
    all: StoredValue<HashMap<NoteId, Draft>>,
    live: Live,
    address: Address,
    toasts: Toasts,
}

#[derive(Clone)]
pub struct Draft {
    pub id: NoteId,
    pub text: ArcRwSignal<Text>,
    pub status: ArcRwSignal<Status>,
    /// Held for the length of a save.
    saving: Arc<Mutex<()>>,
    /// Whether a save is waiting for its timer.
    due: ArcStoredValue<bool>,
    drafts: Drafts,
}

/// Also the form kept in local storage.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub title: String,
    pub body: String,
    /// The version that this text grew from.
    version: i64,
    /// The key of a save that was sent and not answered. Sending it again reveals whether that one arrived.
    unanswered: Option<RequestKey>,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Saved,
    Saving,
    Failed(Fault),
    /// Somebody else saved first. Both texts are kept until the user chooses.
    Conflict(Text),
}

impl From<&Note> for Text {
    fn from(note: &Note) -> Self {
        Self { title: note.summary.title.clone(), body: note.body.clone(), version: note.version, unanswered: None }
    }
}

impl Drafts {
    pub fn provide(live: Live, address: Address, toasts: Toasts) {
        let drafts = Self { newborn: StoredValue::default(), all: StoredValue::default(), live, address, toasts };
        // What an earlier page could not save.
        Effect::new(move || {
            for (id, text) in browser::kept_under::<Text>(KEPT_AS) {
                if let Ok(id) = id.parse() {
                    drafts.draft(id, text.clone()).edit(|current| *current = text);
                }
            }
        });
        provide_context(drafts);
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn open(self, note: &Note) -> Draft {
        self.all.update_value(|all| all.retain(|id, draft| *id == note.summary.id || !draft.is_saved()));
        let draft = self.draft(note.summary.id, note.into());
        draft.catch_up(note);
        draft
    }

    /// Saves now whatever is waiting. The error is the reason why the open note is still unsaved.
    pub async fn flush(self) -> Option<Fault> {
        let mut fault = None;
        for draft in self.all.try_get_value()?.into_values() {
            draft.save().await;
            if let (Status::Failed(why), true) =
                (draft.status.get_untracked(), self.address.note.get_untracked() == Some(draft.id))
            {
                fault = Some(why);
            }
        }
        fault
    }

    fn draft(self, id: NoteId, text: Text) -> Draft {
        let new = || Draft {
            id,
            text: ArcRwSignal::new(text),
            status: ArcRwSignal::new(Status::Saved),
            saving: Arc::default(),
            due: ArcStoredValue::new(false),
            drafts: self,
        };
        self.all.write_value().entry(id).or_insert_with(new).clone()
    }
}

impl Draft {
    pub fn edit(&self, change: impl FnOnce(&mut Text)) {
        self.text.update(change);
        self.keep();
        if self.is_saved() {
            self.status.set(Status::Saving);
        }
        self.save_after(TYPING_PAUSE);
    }

    /// Takes somebody else's save, unless there is typing that it would replace.
    pub fn catch_up(&self, note: &Note) {
        if self.is_saved() && note.version > self.text.read_untracked().version {
            self.text.set(note.into());
        }
    }

    /// Ends a conflict with whatever `choose` makes of my text and theirs.
    pub fn resolve(&self, choose: impl FnOnce(&mut Text, Text)) {
        let Status::Conflict(theirs) = self.status.get_untracked() else { return };
        self.status.set(Status::Saving);
        self.edit(|mine| {
            let version = theirs.version;
            choose(mine, theirs);
            mine.version = version;
        });
    }

    fn is_saved(&self) -> bool {
        *self.status.read_untracked() == Status::Saved
    }

    fn keep(&self) {
        browser::keep(&format!("{KEPT_AS}{}", self.id), &*self.text.read_untracked());
    }

    fn save_after(&self, pause: Duration) {
        if !std::mem::replace(&mut *self.due.write_value(), true) {
            let draft = self.clone();
            let save = async move {
                draft.due.set_value(false);
                draft.save().await;
            };
            set_timeout(move || spawn_local(save), pause);
        }
    }

    async fn save(&self) {
        let _saving = self.saving.lock().await;
        if matches!(*self.status.read_untracked(), Status::Saved | Status::Conflict(_)) {
            return;
        }
        // A note at its first version may itself still be on its way.
        let live = self.drafts.live;
        if self.text.read_untracked().version == 1 && live.quiet_mark().is_none() {
            if live.stalled.get_untracked() || live.signed_out.get_untracked() {
                return self
                    .fail(Fault(if live.signed_out.get_untracked() { Error::SignedOut } else { Error::Unavailable }))
                    .await;
            }
            live.settle().await;
        }
        let outcome = match self.send().await {
            // The repeat may only have fetched the earlier save's result, so the text goes again.
            Ok(true) => self.send().await,
            other => other,
        };
        if let Err(fault) = outcome {
            self.fail(fault).await;
        }
    }

    /// Returns whether this repeated an unanswered save.
    async fn send(&self) -> Result<bool, Fault> {
        let repeat = self.text.read_untracked().unanswered.is_some();
        let key =
            *self.text.write_untracked().unanswered.get_or_insert_with(|| RequestKey::from_random(browser::random));
        self.keep();
        let sent = self.text.get_untracked();
        let version = save_text(key, self.id, sent.version, sent.title.clone(), sent.body.clone()).await?;
        let complete = !repeat && *self.text.read_untracked() == sent;
        self.settle(version, complete);
        Ok(repeat)
    }

    fn settle(&self, version: i64, complete: bool) {
        self.text.update_untracked(|text| (text.version, text.unanswered) = (version, None));
        self.status.set(if complete { Status::Saved } else { Status::Saving });
        if complete {
            browser::forget(&format!("{KEPT_AS}{}", self.id));
            self.drafts.live.refresh();
        } else {
            self.keep();
        }
    }

    async fn fail(&self, mut fault: Fault) {
        if fault.0 == Error::Conflict {
            match load_note(self.id).await {
                Ok(data) => return self.meet(Text::from(&data.note)),
                Err(other) => fault = other,
            }
        }
        if matches!(fault.0, Error::Unavailable | Error::SignedOut | Error::Internal) {
            self.drafts.live.signed_out.try_set(fault.0 == Error::SignedOut);
            self.save_after(RETRY_PAUSE);
        }
        // A note that was deleted for good cannot be opened.
        if fault.0 != Error::NotFound && !matches!(*self.status.read_untracked(), Status::Failed(_)) {
            self.call_for_attention();
        }
        self.status.set(Status::Failed(fault));
    }

    fn meet(&self, theirs: Text) {
        if self.text.with_untracked(|mine| mine.body == theirs.body && mine.title.trim() == theirs.title) {
            return self.settle(theirs.version, true);
        }
        self.text.write_untracked().unanswered = None;
        self.status.set(Status::Conflict(theirs));
        self.call_for_attention();
    }

    /// An open editor shows its own trouble.
    fn call_for_attention(&self) {
        let (id, Drafts { address, toasts, .. }) = (self.id, self.drafts);
        if address.note.try_get_untracked().is_some_and(|open| open != Some(id)) {
            toasts.show(Toast {
                text: text!(editor.not_saved_elsewhere, name = note_title(&self.text.read_untracked().title)),
                action: Some((text!(common.open), Arc::new(move || address.open_note(Some(id))))),
                is_error: true,
                ..Toast::default()
            });
        }
    }
}

#[server(input = Json)]
async fn save_text(key: RequestKey, id: NoteId, version: i64, title: String, body: String) -> Result<i64, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.save_text(&actor.with_key(key), id, version, &title, &body).await?.value)
}
