//! What the editor tells a draft while it types in the note's Yjs document.
//!
//! The socket passes each key on at once. The draft still saves, with the updates that the socket has not confirmed, so
//! typing gets to the server through the outbox too.

use leptos::prelude::*;

use super::{
    draft::{Link, NoteDraft, SaveStatus},
    text::SharedTyping,
};

impl NoteDraft {
    /// Its version, unless typing that may have reached the server has to be saved first.
    pub fn version_to_join(&self) -> Option<i64> {
        let text = self.text.read_untracked();
        let is_unsent = *self.status.read_untracked() == SaveStatus::Saving
            && (text.unanswered.is_none() && text.shared.is_none() && text.base.is_some())
            && !self.is_doubtful.get_value();
        (self.is_saved() || is_unsent).then_some(text.version)
    }

    /// Returns the body that the editor's unsaved typing began from.
    pub fn join(&self, epoch: String) -> String {
        self.link.set_value(Link::Connected);
        let (is_saved, mut text) = (self.is_saved(), self.text.write_untracked());
        text.shared = Some(SharedTyping { epoch, ..SharedTyping::default() });
        text.base.as_ref().filter(|_| !is_saved).map_or(&text.body, |(_, body)| body).clone()
    }

    /// This and the next two return whether the editor is still linked.
    pub fn set_connected(&self, is_connected: bool) -> bool {
        if !is_connected && self.link.get_value() == Link::Behind && self.is_saved() {
            self.unlink();
            // The panel then gives it the newer text.
            self.status.notify();
        }
        self.if_linked(|| self.link.set_value(if is_connected { Link::Connected } else { Link::Cut }))
    }

    pub fn take_typing(&self, body: String, update: String) -> bool {
        if self.link.get_value() == Link::None {
            self.edit_body(|text| text.body = body);
            return false;
        }
        self.edit(|text| (text.body, text.shared.get_or_insert_default().update) = (body, update));
        true
    }

    pub fn take_others_typing(&self, body: String) -> bool {
        self.if_linked(|| self.text.write_untracked().body = body)
    }

    /// The socket has confirmed every update. In company that is all the saving there is, and the server folds them.
    pub fn all_stored(&self, has_company: bool) {
        self.if_linked(|| {
            let mut text = self.text.write_untracked();
            text.shared.get_or_insert_default().update.clear();
            let is_all = text.unanswered.is_none() && text.base.as_ref().is_some_and(|(title, _)| *title == text.title);
            drop(text);
            if has_company {
                self.context.edits.record_company(self.id);
            }
            if has_company && is_all && !self.is_saved() {
                self.settle(true);
            }
        });
    }

    fn if_linked(&self, act: impl FnOnce()) -> bool {
        (self.link.get_value() != Link::None).then(act).is_some()
    }
}
