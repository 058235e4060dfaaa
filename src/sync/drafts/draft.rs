//! One note's unsaved typing.
//!
//! A save is queued after a pause in the typing. Until then the text is in local storage, which unlike IndexedDB is
//! written before a closing tab is gone.

use std::{sync::Arc, time::Duration};

use domain::{NoteId, RequestKey, limits};
use futures::lock::Mutex;
use leptos::{prelude::*, task::spawn_local};

use super::text::DraftText;
use crate::{
    platform::{browser, device, error::AppError, storage, toasts::Toasts, url_state::UrlState},
    sync::{edits::Edits, live::set, replica::Rows},
};

/// Begins the key of each draft in local storage.
pub const DRAFT_PREFIX: &str = "draft:";
const TYPING_PAUSE: Duration = Duration::from_millis(400);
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
    pub(super) saving: Arc<Mutex<()>>,
    /// Whether a save is waiting for its timer.
    due: ArcStoredValue<bool>,
    /// The next save that succeeds is the first of a step in the undo stack.
    pub(super) begins_step: ArcStoredValue<bool>,
    pub(super) link: ArcStoredValue<Link>,
    /// Counts the edits. Others' typing changes the text too, so comparing texts would not tell whether there was one.
    pub(super) edits: ArcStoredValue<u32>,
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

    /// Takes the unsaved text of an earlier page. Two pages may have left one each.
    pub fn adopt(&self, left: DraftText) {
        let first = self.is_saved();
        self.is_doubtful.set_value(true);
        if !first && left.shared.as_ref().is_some_and(|shared| shared.body.is_none()) {
            // The server merges updates letter by letter.
            return self.queue(RequestKey::from_random(browser::random), left.into_save(self.id));
        }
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

    pub(super) fn set_status(&self, status: SaveStatus) {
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

    pub(super) fn storage_key(&self) -> String {
        format!("{DRAFT_PREFIX}{}:{}", self.id, device::tab())
    }

    pub(super) fn keep_if_short(&self) -> bool {
        self.text.read_untracked().body.len() < LONG && self.keep()
    }

    pub(super) fn save_after(&self, pause: Duration) {
        if !std::mem::replace(&mut *self.due.write_value(), true) {
            let draft = self.clone();
            let save = async move {
                draft.due.set_value(false);
                draft.save().await;
            };
            set_timeout(move || spawn_local(save), pause);
        }
    }
}
