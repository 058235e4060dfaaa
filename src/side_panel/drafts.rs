//! All the drafts of a tab. One outlives its editor, and until it is saved it is also in local storage, so it outlives
//! the tab.

use std::collections::HashMap;

use domain::{NoteId, NoteSummary, RequestKey};
use leptos::{ev, prelude::*};

use super::{
    draft::{Draft, Status},
    text::Text,
};
use crate::{
    address::Address,
    browser,
    edits::{Edit, Edits},
    fault::Fault,
    live::Live,
    ui::Toasts,
};

const KEPT_AS: &str = "draft:";

#[derive(Clone, Copy)]
pub struct Drafts {
    /// A note that this tab has only just asked for. Its panel opens without waiting for the server.
    pub newborn: StoredValue<Option<NoteSummary>>,
    /// The note in the panel. It is disposed of when the panel closes.
    pub showing: StoredValue<Option<Memo<NoteSummary>>>,
    /// Those that are open or unsaved.
    all: StoredValue<HashMap<NoteId, Draft>>,
    /// Tells this tab's drafts in local storage from another's of the same note.
    tab: StoredValue<Option<RequestKey>>,
    pub(super) live: Live,
    pub(super) address: Address,
    pub(super) toasts: Toasts,
}

impl Drafts {
    pub fn provide(live: Live, address: Address, toasts: Toasts) {
        let (newborn, showing, all, tab) = Default::default();
        let drafts = Self { newborn, showing, all, tab, live, address, toasts };
        Effect::new(move || {
            tab.set_value(Some(RequestKey::from_random(browser::random)));
            drafts.resume();
        });
        browser::listen(ev::beforeunload, move |event| {
            if !drafts.keep_all() {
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
    pub fn open(self, id: NoteId, saved: Option<Text>) -> Option<Draft> {
        let mut all = self.all.write_value();
        all.retain(|other, draft| *other == id || !draft.is_saved());
        let Some(saved) = saved else { return all.get(&id).cloned() };
        let draft = all.entry(id).or_insert_with(|| Draft::new(id, saved.clone(), self));
        draft.catch_up(saved.version, || Some(saved));
        Some(draft.clone())
    }

    /// Saves now whatever is waiting. The error is the reason why the open note is still unsaved.
    pub async fn flush(self) -> Option<Fault> {
        let mut open_fault = None;
        for draft in self.all.try_get_value()?.into_values() {
            draft.save().await;
            if let (Status::Failed { fault, .. }, true) =
                (draft.status.get_untracked(), self.address.note.get_untracked() == Some(draft.id))
            {
                open_fault = Some(fault);
            }
        }
        open_fault
    }

    /// For a new note that is closed with nothing typed in it.
    pub fn discard_if_blank(self, id: NoteId, edits: Edits) {
        let untouched = |all: &HashMap<_, Draft>| {
            all.get(&id).is_none_or(|draft| draft.is_saved() && draft.text.read_untracked().version == 1)
        };
        if self.all.try_with_value(untouched) == Some(true) {
            edits.make(Edit::DiscardBlank(id));
        }
    }

    pub(super) fn storage_key(self, id: NoteId) -> String {
        format!("{KEPT_AS}{id}:{}", self.tab.get_value().map(|tab| tab.to_string()).unwrap_or_default())
    }

    /// Takes over what earlier pages could not save.
    fn resume(self) {
        for (key, text) in browser::kept_under::<Text>(KEPT_AS) {
            let Some(id) = key.split(':').next().and_then(|id| id.parse().ok()) else { continue };
            let draft = self.all.write_value().entry(id).or_insert_with(|| Draft::new(id, text.clone(), self)).clone();
            browser::forget(&format!("{KEPT_AS}{key}"));
            draft.adopt(text);
        }
    }

    /// False if some typing is neither saved nor in storage.
    fn keep_all(self) -> bool {
        self.all.get_value().values().filter(|draft| !draft.is_saved() && !draft.keep()).count() == 0
    }
}
