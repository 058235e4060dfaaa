//! All of a tab's drafts. A draft outlives its editor, and until it is saved it is also in local storage.

use std::collections::HashMap;

use domain::{NoteId, NoteSummary, RequestKey, merge};
use leptos::{ev, prelude::*};

use super::{
    draft::{DRAFT_PREFIX, DraftContext, NoteDraft, SaveStatus},
    text::DraftText,
};
use crate::{
    platform::{browser, error::AppError, storage, toasts::Toasts, url_state::UrlState},
    sync::edits::{Edit, Edits},
};

#[derive(Clone, Copy)]
pub struct Drafts {
    /// A note that this tab has only just asked for. Its panel opens without waiting for the server.
    pub just_created: StoredValue<Option<NoteSummary>>,
    /// The note in the panel. It is disposed of when the panel closes.
    pub showing: StoredValue<Option<Memo<NoteSummary>>>,
    /// The note of each upload under way.
    pub uploading: RwSignal<Vec<NoteId>>,
    /// Those that are open or unsaved.
    all: StoredValue<HashMap<NoteId, NoteDraft>>,
    context: DraftContext,
}

impl Drafts {
    pub fn provide(edits: Edits, url_state: UrlState, toasts: Toasts) {
        let (just_created, showing, uploading, all, tab) = Default::default();
        let context = DraftContext { live: edits.live, edits, url_state, toasts, tab };
        let drafts = Self { just_created, showing, uploading, all, context };
        Effect::new(move || {
            tab.set_value(Some(RequestKey::from_random(browser::random)));
            drafts.resume();
        });
        browser::listen(ev::beforeunload, move |event| {
            if !drafts.keep_all() || !drafts.uploading.read_untracked().is_empty() {
                event.prevent_default();
            }
        });
        // Phones end a hidden page without unloading it.
        browser::listen(ev::Custom::<web_sys::Event>::new("visibilitychange"), move |_| _ = drafts.keep_all());
        provide_context(drafts);
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// `saved` is the server's text, which a draft that is already here can do without.
    pub fn open(self, id: NoteId, saved: Option<DraftText>) -> Option<NoteDraft> {
        let mut all = self.all.write_value();
        all.retain(|other, draft| *other == id || !draft.is_saved());
        let Some(saved) = saved else { return all.get(&id).cloned() };
        let draft = all.entry(id).or_insert_with(|| NoteDraft::new(id, saved.clone(), self.context));
        draft.catch_up(saved.version, || Some(saved));
        Some(draft.clone())
    }

    /// Puts a file in a note whose editor closed during the upload. `texts` are that editor's, without and with the file.
    pub fn insert_late(self, closed: NoteDraft, [without, with]: [&str; 2], markdown: &str) {
        let draft = self.all.write_value().entry(closed.id).or_insert(closed).clone();
        draft.edit(|text| {
            text.body = merge(without, &text.body, with).unwrap_or_else(|| format!("{}\n\n{markdown}", text.body));
        });
        draft.replaced.notify();
    }

    /// Saves now whatever is waiting. The error is the reason why the open note is still unsaved.
    pub async fn flush(self) -> Option<AppError> {
        let mut open_error = None;
        for draft in self.all.try_get_value()?.into_values() {
            draft.save().await;
            if let (SaveStatus::Failed { error, .. }, true) =
                (draft.status.get_untracked(), self.context.url_state.note.get_untracked() == Some(draft.id))
            {
                open_error = Some(error);
            }
        }
        open_error
    }

    /// For a new note that is closed with nothing typed in it.
    pub fn discard_if_blank(self, id: NoteId) {
        let untouched = |all: &HashMap<_, NoteDraft>| {
            all.get(&id).is_none_or(|draft| draft.is_saved() && draft.text.read_untracked().version == 1)
        };
        if self.all.try_with_value(untouched) == Some(true) && !self.uploading.read_untracked().contains(&id) {
            self.context.edits.make(Edit::DiscardBlank(id));
        }
    }

    /// Takes over what earlier pages could not save.
    fn resume(self) {
        for (key, text) in storage::load_all::<DraftText>(DRAFT_PREFIX) {
            let Some(id) = key.split(':').next().and_then(|id| id.parse().ok()) else { continue };
            let draft = self
                .all
                .write_value()
                .entry(id)
                .or_insert_with(|| NoteDraft::new(id, text.clone(), self.context))
                .clone();
            storage::remove(&format!("{DRAFT_PREFIX}{key}"));
            draft.adopt(text);
        }
    }

    /// False if some typing is neither saved nor in storage.
    fn keep_all(self) -> bool {
        self.all.get_value().values().filter(|draft| !draft.is_saved() && !draft.keep()).count() == 0
    }
}
