//! All of a tab's drafts. A draft outlives its editor, and until it is saved it is also in local storage.

use std::collections::HashMap;

use domain::{NoteId, NoteSummary, TextSave, merge};
use leptos::{ev, prelude::*, task::spawn_local};

use super::{
    draft::{DRAFT_PREFIX, DraftContext, NoteDraft, SaveStatus},
    text::{DraftText, SharedTyping},
};
use crate::{
    platform::{browser, device, error::AppError, storage, toasts::Toasts, url_state::UrlState},
    sync::edits::{Edit, Edits, send_left_over},
};

#[derive(Clone, Copy)]
pub struct Drafts {
    /// A blank note that this tab has only just made. It goes again if it is closed with nothing in it.
    pub just_created: StoredValue<Option<NoteId>>,
    /// The notes whose typing is not saved, each with whether its person must see to that.
    pub unsaved: RwSignal<Vec<(NoteId, bool)>>,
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
        let (just_created, unsaved, showing, uploading, all) = Default::default();
        let context = DraftContext { rows: edits.rows, edits, url_state, toasts, unsaved };
        let drafts = Self { just_created, unsaved, showing, uploading, all, context };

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

    /// `saved` is the server's text.
    pub fn open(self, id: NoteId, saved: DraftText) -> NoteDraft {
        let mut all = self.all.write_value();
        all.retain(|other, draft| *other == id || !draft.is_saved());

        let draft = all.entry(id).or_insert_with(|| NoteDraft::new(id, saved.clone(), self.context));
        draft.catch_up(saved.version, || Some(saved));
        draft.clone()
    }

    /// Puts a file in a note whose editor closed during the upload. `texts` are that editor's, without and with the file.
    pub fn insert_late(self, closed: NoteDraft, [without, with]: [&str; 2], markdown: &str) {
        let draft = self.all.write_value().entry(closed.id).or_insert(closed).clone();
        draft.edit_body(|text| {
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

    /// Takes over what other pages could not save, once they have closed.
    pub async fn resume(self) {
        let rows = self.context.rows;
        rows.live.until(&|| rows.outbox.is_loaded()).await;
        send_left_over(rows.outbox);
        let mut known = vec![device::tab().to_string()];
        loop {
            let mut tabs: Vec<_> =
                storage::keys(DRAFT_PREFIX).iter().filter_map(|key| Some(key.split_once(':')?.1.to_owned())).collect();
            tabs.extend(rows.outbox.entries.read_untracked().iter().map(|entry| entry.tab.to_string()));
            for tab in tabs {
                if !known.contains(&tab) {
                    known.push(tab.clone());
                    spawn_local(self.take_over(tab));
                }
            }
            device::new_in_storage().await;
            rows.live.still_here().await;
        }
    }

    async fn take_over(self, tab: String) {
        device::when_closed(&tab).await;
        self.context.rows.live.still_here().await;
        for (key, text) in storage::load_all::<DraftText>(DRAFT_PREFIX) {
            if let Some((Ok(id), true)) = key.split_once(':').map(|(id, owner)| (id.parse(), owner == tab)) {
                self.adopt(id, text, Some(format!("{DRAFT_PREFIX}{key}")));
            }
        }
        // Local storage had no room for these.
        let stored = storage::load_all::<DraftText>(DRAFT_PREFIX);
        for entry in
            self.context.rows.outbox.entries.get_untracked().iter().filter(|it| it.tab.as_str() == tab && it.is_here())
        {
            if let Edit::SaveText(TextSave { note, version, title, body, overrides, epoch, update, .. }) =
                entry.edit.clone()
                && !stored.iter().any(|(key, _)| key.starts_with(note.as_str()))
                && !matches!(entry.outcome, Some(Ok(_)))
                && self.all.read_value().values().all(|draft| draft.text.read_untracked().unanswered != Some(entry.key))
            {
                let shared = (!epoch.is_empty()).then_some(SharedTyping { epoch, update, body: None });
                self.adopt(
                    note,
                    DraftText { title, body, version, base: None, overrides, unanswered: Some(entry.key), shared },
                    None,
                );
            }
        }
    }

    fn adopt(self, id: NoteId, text: DraftText, storage_key: Option<String>) {
        let draft =
            self.all.write_value().entry(id).or_insert_with(|| NoteDraft::new(id, text.clone(), self.context)).clone();
        draft.adopt(text, move || storage_key.iter().for_each(|key| storage::remove(key)));
    }

    /// False if some typing is neither saved nor in storage.
    fn keep_all(self) -> bool {
        self.all.get_value().values().filter(|draft| !draft.is_saved() && !draft.keep()).count() == 0
    }
}
