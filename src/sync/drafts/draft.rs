//! Autosaves one note through the outbox, and merges with other people's saves.
//!
//! A save is queued after a pause in the typing. Until then the text is in local storage, which unlike IndexedDB is
//! written before a closing tab is gone.

use std::{sync::Arc, time::Duration};

use domain::{Applied, Creation, Edit, Error, Limited, NoteId, RequestKey, TextSave, limits, replica::NoteText};
use futures::{FutureExt, lock::Mutex};
use leptos::{prelude::*, task::spawn_local};

use super::text::DraftText;
use crate::{
    platform::{
        browser, device,
        error::AppError,
        names::note_title,
        storage,
        toasts::{Toast, Toasts},
        url_state::UrlState,
    },
    sync::{edits::Edits, live::set, reads::load_note, replica::Rows},
};

/// Begins the key of each draft in local storage.
pub const DRAFT_PREFIX: &str = "draft:";
const TYPING_PAUSE: Duration = Duration::from_millis(400);
const RETRY_PAUSE: Duration = Duration::from_secs(3);
/// Storing a longer body on every key would slow the typing. It is stored when a save fails or the page is left, and is
/// saved less often.
const LONG: usize = 100_000;
const LONG_PAUSE: Duration = Duration::from_millis(1_500);

#[derive(Clone)]
pub struct NoteDraft {
    pub id: NoteId,
    pub text: ArcRwSignal<DraftText>,
    pub status: ArcRwSignal<SaveStatus>,
    /// Fires when the text changes other than by typing.
    pub replaced: ArcTrigger,
    /// Held for the length of a save.
    saving: Arc<Mutex<()>>,
    /// Whether a save is waiting for its timer.
    due: ArcStoredValue<bool>,
    /// The next save that succeeds is the first of a step in the undo stack.
    begins_step: ArcStoredValue<bool>,
    pub(super) link: ArcStoredValue<Link>,
    /// Counts the edits. Others' typing changes the text too, so comparing texts would not tell whether there was one.
    edits: ArcStoredValue<u32>,
    /// Its base may lack typing that the server has, so only a save can merge it.
    pub(super) is_doubtful: ArcStoredValue<bool>,
    pub(super) context: DraftContext,
}

/// Whether an editor is typing the body in the note's Yjs document.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    None,
    Connected,
    Cut,
    /// It is cut, and a newer text has come another way. The socket gets one more try.
    Behind,
}

/// What the drafts of one tab share.
#[derive(Clone, Copy)]
pub struct DraftContext {
    pub rows: Rows,
    pub edits: Edits,
    pub url_state: UrlState,
    pub toasts: Toasts,
    /// The notes whose typing is not saved, each with whether its person must see to that.
    pub unsaved: RwSignal<Vec<(NoteId, bool)>>,
}

#[derive(Clone, PartialEq)]
pub enum SaveStatus {
    Saved,
    Saving,
    /// `kept` is whether local storage had room for the text.
    Failed {
        error: AppError,
        kept: bool,
    },
    /// Somebody else changed the same words first. Both texts are kept until the user chooses.
    Conflict(DraftText),
}

impl NoteDraft {
    pub fn new(id: NoteId, text: DraftText, context: DraftContext) -> Self {
        let (text, status) = (ArcRwSignal::new(text), ArcRwSignal::new(SaveStatus::Saved));
        Self {
            id,
            text,
            status,
            replaced: ArcTrigger::new(),
            saving: Arc::default(),
            due: ArcStoredValue::new(false),
            begins_step: ArcStoredValue::new(false),
            link: ArcStoredValue::new(Link::None),
            edits: ArcStoredValue::new(0),
            is_doubtful: ArcStoredValue::new(false),
            context,
        }
    }

    pub fn edit(&self, change: impl FnOnce(&mut DraftText)) {
        let was_saved = self.is_saved();
        *self.edits.write_value() += 1;
        self.context.edits.record_typing(self.id);
        self.text.update(|text| {
            if was_saved {
                text.base = Some((text.title.clone(), text.body.clone()));
            }
            change(text);
        });
        if was_saved {
            self.set_status(SaveStatus::Saving);
        }
        self.save_after(if self.keep_if_short() { TYPING_PAUSE } else { LONG_PAUSE });
    }

    /// For any change to the body other than by an update.
    pub fn edit_body(&self, change: impl FnOnce(&mut DraftText)) {
        self.unlink();
        self.edit(|text| {
            // The server would refuse that update for ever.
            if text.shared.take_if(|shared| shared.body.is_none() && text.body.len() > limits::BODY_BYTES).is_some() {
                self.is_doubtful.set_value(true);
            }
            if let Some(shared) = &mut text.shared {
                shared.body.get_or_insert_with(|| text.body.clone());
            }
            change(text);
        });
    }

    /// From now on the body is saved whole, once the updates so far have been.
    pub fn unlink(&self) {
        self.link.set_value(Link::None);
        if self.is_saved() {
            self.text.write_untracked().shared = None;
        }
    }

    /// Takes the unsaved text of an earlier page. Two pages may have left one each. `forget` removes that page's copy.
    pub fn adopt(&self, left: DraftText, forget: impl FnOnce() + 'static) {
        let first = self.is_saved();
        self.is_doubtful.set_value(true);
        if !first && left.shared.as_ref().is_some_and(|shared| shared.body.is_none()) {
            // The server merges updates letter by letter, and takes none twice. This tab may be closing too.
            let (key, outbox) = (RequestKey::from_random(browser::random), self.context.rows.outbox);
            self.queue(key, left.into_save(self.id));
            return spawn_local(outbox.kept(key).map(|_| forget()));
        }
        forget();
        self.edit_body(|text| {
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
    pub fn catch_up(&self, version: i64, theirs: impl FnOnce() -> Option<DraftText>) {
        if let Some(theirs) = (version > self.wants_text_after()).then(theirs).flatten() {
            let is_same = self.text.read_untracked().body == theirs.body;
            match self.link.get_value() {
                // The socket brings the body, which may be ahead of this one or behind it.
                link if link != Link::None => self.text.update(|text| {
                    self.link.set_value(if link == Link::Cut && !is_same { Link::Behind } else { link });
                    (text.title, text.version, text.overrides) = (theirs.title, version - i64::from(!is_same), true)
                }),
                _ => {
                    self.text.set(DraftText { overrides: true, ..theirs });
                    self.replaced.notify();
                }
            }
        }
    }

    /// The version after which a text from the server would be of use.
    pub fn wants_text_after(&self) -> i64 {
        if self.is_saved() { self.text.read_untracked().version } else { i64::MAX }
    }

    /// Ends a conflict with whatever `choose` makes of my text and theirs.
    pub fn resolve(&self, choose: impl FnOnce(&mut DraftText, &DraftText)) {
        let SaveStatus::Conflict(theirs) = self.status.get_untracked() else { return };
        self.set_status(SaveStatus::Saving);
        self.edit(|mine| {
            choose(mine, &theirs);
            mine.rebase(theirs);
        });
        self.replaced.notify();
    }

    fn set_status(&self, status: SaveStatus) {
        let mut unsaved = self.context.unsaved.get_untracked();
        unsaved.retain(|(id, _)| *id != self.id);
        unsaved.extend(match &status {
            SaveStatus::Saved => None,
            SaveStatus::Saving => Some((self.id, false)),
            SaveStatus::Failed { error, .. } => Some((self.id, !error.is_passing())),
            SaveStatus::Conflict(_) => Some((self.id, true)),
        });
        set(self.context.unsaved, unsaved);
        self.status.set(status);
        self.context.rows.live.wake();
    }

    pub fn is_saved(&self) -> bool {
        *self.status.read_untracked() == SaveStatus::Saved
    }

    /// False if local storage has no room for it, even without its base.
    pub fn keep(&self) -> bool {
        let (key, text) = (self.storage_key(), self.text.read_untracked());
        text.body.len() <= limits::BODY_BYTES
            && (storage::save(&key, &*text) || storage::save(&key, &DraftText { base: None, ..text.clone() }))
    }

    fn storage_key(&self) -> String {
        format!("{DRAFT_PREFIX}{}:{}", self.id, device::tab())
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
        while !matches!(*self.status.read_untracked(), SaveStatus::Saved | SaveStatus::Conflict(_)) {
            let again = match self.send().await {
                Err(AppError(Error::Conflict)) => self.merge_theirs().await,
                outcome => outcome,
            };
            match again {
                Ok(true) => {}
                Ok(false) => return,
                Err(error) => return self.fail(error),
            }
        }
    }

    /// Returns whether to send again at once: a repeat may only have fetched the result of the save that it repeats.
    async fn send(&self) -> Result<bool, AppError> {
        Limited::Body.check(self.text.read_untracked().body.len(), limits::BODY_BYTES)?;
        let repeat = self.text.read_untracked().unanswered.is_some();
        let key =
            *self.text.write_untracked().unanswered.get_or_insert_with(|| RequestKey::from_random(browser::random));
        self.keep_if_short();
        let (text, edits) = (self.text.get_untracked(), self.edits.get_value());
        let is_whole = text.shared.as_ref().is_none_or(|shared| shared.body.is_none());
        if !repeat && self.context.edits.record_save(self.id, key) {
            self.begins_step.set_value(true);
        }
        let (rows, note) = (self.context.rows, self.id);
        let save = TextSave { begins_step: self.begins_step.get_value(), ..text.into_save(note) };
        let (title, body, is_shared) = (save.title.clone(), save.body.clone(), !save.epoch.is_empty());
        self.queue(key, save);
        let outcome = rows.outbox.outcome_or_delay(key).await;
        match &outcome {
            Err(error) if error.is_passing() => {
                let (draft, answered) = (self.clone(), rows.outbox.outcome(key));
                spawn_local(answered.then(async move |_| draft.save().await));
            }
            // The draft has the text, and says what is wrong.
            Err(_) => rows.outbox.dismiss(key),
            Ok(_) => {}
        }
        let Applied { version, count, .. } = outcome?;
        self.begins_step.set_value(false);
        // What a repeat saved is not known, so the older base stays.
        let (is_exact, is_linked) = (!repeat && count == 0, self.link.get_value() != Link::None);
        let complete = !repeat && is_whole && self.edits.get_value() == edits;
        if is_exact {
            rows.update(|replica| {
                replica.take_text(note, NoteText { title: title.clone(), body: body.clone(), version })
            });
        }
        self.text.update_untracked(|text| {
            if !repeat {
                // Updates that were typed during this save have yet to be sent.
                text.shared.take_if(|shared| !is_linked && (complete || shared.body.as_ref() == Some(&body)));
                text.base = Some((title, body));
            }
            // An outdated version has the next save merge, and the stored text fetched.
            (text.version, text.unanswered, text.overrides) =
                (version - i64::from(is_shared && !is_exact), None, false);
        });
        self.settle(complete);
        Ok(repeat || !is_whole)
    }

    fn queue(&self, key: RequestKey, save: TextSave) {
        self.context.rows.outbox.put(key, text!(sync.text, name = note_title(&save.title)), Edit::SaveText(save));
    }

    pub(super) fn settle(&self, complete: bool) {
        self.set_status(if complete { SaveStatus::Saved } else { SaveStatus::Saving });
        if complete {
            self.is_doubtful.set_value(false);
            storage::remove(&self.storage_key());
        } else {
            self.keep_if_short();
        }
    }

    /// Somebody else saved first. Returns whether there is a merged text to send.
    async fn merge_theirs(&self) -> Result<bool, AppError> {
        self.link.set_value(Link::None);
        self.is_doubtful.set_value(true);
        self.text.write_untracked().shared = None;
        let theirs = load_note(self.id, 0).await.inspect_err(|error| {
            if error.is_passing() {
                self.save_after(RETRY_PAUSE);
            }
        });
        let theirs = theirs?;
        let text = theirs.text.as_ref().map(DraftText::from);
        self.context.rows.update(|replica| replica.take_note(theirs));
        let theirs = text.ok_or(Error::Internal)?;
        let mut mine = self.text.get_untracked();
        if !mine.reads_as(&theirs) && mine.merge(&theirs).is_none() {
            self.text.write_untracked().unanswered = None;
            self.keep();
            self.set_status(SaveStatus::Conflict(theirs));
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

    fn fail(&self, error: AppError) {
        if error.0 == Error::NotFound {
            return self.rescue();
        }
        if error.0 == Error::Internal {
            self.save_after(RETRY_PAUSE);
        }
        if !error.is_passing() && !self.context.unsaved.read_untracked().contains(&(self.id, true)) {
            self.call_for_attention();
        }
        self.set_status(SaveStatus::Failed { error, kept: self.keep() });
    }

    /// The note was deleted for good while this was being typed, so the text becomes a new note.
    fn rescue(&self) {
        let (DraftText { title, body, .. }, DraftContext { url_state, edits, toasts, .. }) =
            (self.text.get_untracked(), self.context);
        let text = text!(editor.rescued, name = note_title(&title));
        let (id, old) = (NoteId::from_random(browser::random), self.id);
        self.settle(true);
        spawn_local(edits.outcome(Edit::Create(Creation { body, ..Creation::titled(id, title) })).map(move |_| {
            toasts.show(Toast { text, stays: true, ..Toast::default() });
            if url_state.note.get_untracked() == Some(old) {
                url_state.open_note(Some(id));
            }
        }));
    }

    /// Shows a toast about a failed save, unless the note is open and shows the problem itself.
    fn call_for_attention(&self) {
        let (id, DraftContext { url_state, toasts, .. }) = (self.id, self.context);
        if url_state.note.try_get_untracked().is_some_and(|open| open != Some(id)) {
            toasts.show(Toast {
                text: text!(editor.not_saved_elsewhere, name = note_title(&self.text.read_untracked().title)),
                action: Some((text!(common.open), Arc::new(move || url_state.open_note(Some(id))))),
                is_error: true,
                ..Toast::default()
            });
        }
    }
}
