//! Sends a draft through the outbox, and deals with what comes back: a newer text, a refusal, or a deleted note.

use std::{sync::Arc, time::Duration};

use domain::{Applied, Creation, Edit, Error, Limited, NoteId, RequestKey, TextSave, limits, replica::NoteText};
use futures::FutureExt;
use leptos::{prelude::*, task::spawn_local};

use super::{
    draft::{DraftContext, Link, NoteDraft, SaveStatus},
    text::DraftText,
};
use crate::{
    platform::{browser, error::AppError, names::note_title, storage, toasts::Toast},
    sync::reads::load_note,
};

const RETRY_PAUSE: Duration = Duration::from_secs(3);

impl NoteDraft {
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

    pub(super) fn queue(&self, key: RequestKey, save: TextSave) {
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
