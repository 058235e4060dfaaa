//! Gets one note's typing to the server, whatever happens on the way.

use std::{sync::Arc, time::Duration};

use domain::{Error, Limited, NoteId, RequestKey, limits};
use futures::{FutureExt, lock::Mutex};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{Drafts, load_note, text::Text};
use crate::{
    browser,
    fault::Fault,
    notes::Creation,
    ui::{Toast, note_title},
};

const TYPING_PAUSE: Duration = Duration::from_millis(400);
const RETRY_PAUSE: Duration = Duration::from_secs(3);
/// Storing a longer body on every key would slow the typing. It is stored when a save fails or the page is left, and is
/// saved less often.
const LONG: usize = 100_000;
const LONG_PAUSE: Duration = Duration::from_millis(1_500);

#[derive(Clone)]
pub struct Draft {
    pub id: NoteId,
    pub text: ArcRwSignal<Text>,
    pub status: ArcRwSignal<Status>,
    /// Fires when the text changes other than by typing.
    pub replaced: ArcTrigger,
    /// Held for the length of a save.
    saving: Arc<Mutex<()>>,
    /// Whether a save is waiting for its timer.
    due: ArcStoredValue<bool>,
    drafts: Drafts,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Saved,
    Saving,
    /// `kept` is whether local storage had room for the text.
    Failed {
        fault: Fault,
        kept: bool,
    },
    /// Somebody else changed the same words first. Both texts are kept until the user chooses.
    Conflict(Text),
}

impl Draft {
    pub fn new(id: NoteId, text: Text, drafts: Drafts) -> Self {
        let (text, status) = (ArcRwSignal::new(text), ArcRwSignal::new(Status::Saved));
        Self {
            id,
            text,
            status,
            replaced: ArcTrigger::new(),
            saving: Arc::default(),
            due: ArcStoredValue::new(false),
            drafts,
        }
    }

    pub fn edit(&self, change: impl FnOnce(&mut Text)) {
        let was_saved = self.is_saved();
        self.text.update(|text| {
            if was_saved {
                text.base = Some((text.title.clone(), text.body.clone()));
            }
            change(text);
        });
        if was_saved {
            self.status.set(Status::Saving);
        }
        self.save_after(if self.keep_if_short() { TYPING_PAUSE } else { LONG_PAUSE });
    }

    /// Takes the unsaved text of an earlier page. Two pages may have left one each.
    pub fn adopt(&self, left: Text) {
        let first = self.is_saved();
        self.edit(|text| {
            if first {
                *text = left;
            } else if !text.reads_as(&left) && (text.version != left.version || text.merge(&left).is_none()) {
                text.append(&left);
            }
        });
        self.keep();
        self.replaced.notify();
    }

    /// Takes somebody else's save, unless there is typing that it would replace. That is merged when it is saved.
    pub fn catch_up(&self, version: i64, theirs: impl FnOnce() -> Option<Text>) {
        if let Some(theirs) = (version > self.wants_text_after()).then(theirs).flatten() {
            self.text.set(Text { overrides: true, ..theirs });
            self.replaced.notify();
        }
    }

    /// The version after which a text from the server would be of use.
    pub fn wants_text_after(&self) -> i64 {
        if self.is_saved() { self.text.read_untracked().version } else { i64::MAX }
    }

    /// Ends a conflict with whatever `choose` makes of my text and theirs.
    pub fn resolve(&self, choose: impl FnOnce(&mut Text, &Text)) {
        let Status::Conflict(theirs) = self.status.get_untracked() else { return };
        self.status.set(Status::Saving);
        self.edit(|mine| {
            choose(mine, &theirs);
            mine.rebase(theirs);
        });
        self.replaced.notify();
    }

    pub fn is_saved(&self) -> bool {
        *self.status.read_untracked() == Status::Saved
    }

    /// False if local storage has no room for it, even without its base.
    pub fn keep(&self) -> bool {
        let (key, text) = (self.drafts.storage_key(self.id), self.text.read_untracked());
        text.body.len() <= limits::BODY_BYTES
            && (browser::keep(&key, &*text) || browser::keep(&key, &Text { base: None, ..text.clone() }))
    }

    fn keep_if_short(&self) -> bool {
        self.text.read_untracked().body.len() < LONG && self.keep()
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

    pub async fn save(&self) {
        let _saving = self.saving.lock().await;
        while !matches!(*self.status.read_untracked(), Status::Saved | Status::Conflict(_)) {
            let again = match self.send().await {
                Err(Fault(Error::Conflict)) => self.meet().await,
                outcome => outcome,
            };
            match again {
                Ok(true) => {}
                Ok(false) => return,
                Err(fault) => return self.fail(fault),
            }
        }
    }

    /// Returns whether to send again at once: a repeat may only have fetched the result of the save that it repeats.
    async fn send(&self) -> Result<bool, Fault> {
        Limited::Body.check(self.text.read_untracked().body.len(), limits::BODY_BYTES)?;
        // A note at its first version may itself still be on its way.
        let live = self.drafts.live;
        if self.text.read_untracked().version == 1 && live.quiet_mark().is_none() {
            match (live.signed_out.get_untracked(), live.stalled.get_untracked()) {
                (true, _) => return Err(Error::SignedOut.into()),
                (_, true) => return Err(Error::Unavailable.into()),
                _ => live.settle().await,
            }
        }
        let repeat = self.text.read_untracked().unanswered.is_some();
        let key =
            *self.text.write_untracked().unanswered.get_or_insert_with(|| RequestKey::from_random(browser::random));
        self.keep_if_short();
        let (title, body, version, overrides) =
            self.text.with_untracked(|text| (text.title.clone(), text.body.clone(), text.version, text.overrides));
        let version = save_text(key, self.id, version, title.clone(), body.clone(), overrides).await?;
        let complete = !repeat && self.text.with_untracked(|text| text.title == title && text.body == body);
        self.text.update_untracked(|text| {
            // What a repeat saved is not known, so the older base stays.
            if !repeat {
                text.base = Some((title, body));
            }
            (text.version, text.unanswered, text.overrides) = (version, None, false);
        });
        self.settle(complete);
        Ok(repeat)
    }

    fn settle(&self, complete: bool) {
        self.status.set(if complete { Status::Saved } else { Status::Saving });
        if complete {
            browser::forget(&self.drafts.storage_key(self.id));
            self.drafts.live.refresh();
        } else {
            self.keep_if_short();
        }
    }

    /// Somebody else saved first. Returns whether there is a merged text to send.
    async fn meet(&self) -> Result<bool, Fault> {
        let theirs = load_note(self.id, 0).await?.text().ok_or(Error::Internal)?;
        let mut mine = self.text.get_untracked();
        if !mine.reads_as(&theirs) && mine.merge(&theirs).is_none() {
            self.text.write_untracked().unanswered = None;
            self.keep();
            self.status.set(Status::Conflict(theirs));
            self.call_for_attention();
            return Ok(false);
        }
        let complete = mine.reads_as(&theirs);
        mine.rebase(theirs);
        self.text.set(mine);
        self.replaced.notify();
        self.settle(complete);
        Ok(!complete)
    }

    fn fail(&self, fault: Fault) {
        if fault.0 == Error::NotFound {
            return self.rescue();
        }
        if matches!(fault.0, Error::Unavailable | Error::SignedOut | Error::Internal) {
            self.drafts.live.signed_out.try_set(fault.0 == Error::SignedOut);
            self.save_after(RETRY_PAUSE);
        }
        if !matches!(*self.status.read_untracked(), Status::Failed { .. }) {
            self.call_for_attention();
        }
        self.status.set(Status::Failed { fault, kept: self.keep() });
    }

    /// The note was deleted for good while this was being typed, so the text becomes a new note.
    fn rescue(&self) {
        let (Text { title, body, .. }, Drafts { address, live, toasts, .. }) = (self.text.get_untracked(), self.drafts);
        let text = text!(editor.rescued, name = note_title(&title));
        let (mut creation, old) = (Creation::new(title, Vec::new(), None), self.id);
        creation.body = body;
        let id = creation.id;
        self.settle(true);
        spawn_local(creation.send(live).map(move |_| {
            toasts.show(Toast { text, stays: true, ..Toast::default() });
            if address.note.get_untracked() == Some(old) {
                address.open_note(Some(id));
            }
        }));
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
async fn save_text(
    key: RequestKey,
    id: NoteId,
    version: i64,
    title: String,
    body: String,
    overrides: bool,
) -> Result<i64, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let saving = if overrides { store::Saving::NewVersion } else { store::Saving::Typing };
    Ok(store.save_text(&actor.with_key(key), id, version, (&title, &body), saving).await?.value)
}
