//! A note's title and body as they are being edited. This is also the form that waits in local storage.

use domain::{NoteId, RequestKey, TextSave, keep_both, merge, replica::NoteText};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DraftText {
    pub title: String,
    pub body: String,
    /// The saved version that this text is based on.
    pub version: i64,
    /// That version's title and body, for a merge. `None` while there is no typing, or if storage had no room.
    pub base: Option<(String, String)>,
    /// It replaces somebody else's save, which the history must keep.
    pub overrides: bool,
    /// The key of a save that was sent and not answered. Sending it again reveals whether that one arrived.
    pub unanswered: Option<RequestKey>,
    /// If it was typed in the note's Yjs document, it is saved as an update of that.
    pub shared: Option<SharedTyping>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SharedTyping {
    pub epoch: String,
    /// All that the server may lack, in Base64.
    pub update: String,
    /// The body as of that update, if it has been changed in another way since.
    pub body: Option<String>,
}

impl From<&NoteText> for DraftText {
    fn from(NoteText { title, body, version }: &NoteText) -> Self {
        Self::saved(title.clone(), body.clone(), *version)
    }
}

impl DraftText {
    pub fn saved(title: String, body: String, version: i64) -> Self {
        Self { title, body, version, ..Self::default() }
    }

    /// As of its update, if it has one.
    pub fn into_save(self, note: NoteId) -> TextSave {
        let Self { title, body, version, base, overrides, shared, .. } = self;
        let SharedTyping { epoch, update, body: as_of_update } = shared.unwrap_or_default();
        let (body, renames) = (as_of_update.unwrap_or(body), base.is_none_or(|(old, _)| old != title));
        TextSave { note, version, title, body, overrides, begins_step: false, epoch, update, renames }
    }

    /// Whether the texts are the same, apart from the spaces that the server tidies in a title.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.body == other.body && tidy(&self.title) == tidy(&other.title)
    }

    /// Takes in their changes, unless they touch the same words as these.
    pub fn merge(&mut self, theirs: &Self) -> Option<()> {
        let (title, body) = self.base.as_ref()?;
        let title = if tidy(title) == tidy(&theirs.title) {
            self.title.clone()
        } else {
            merge(title, &self.title, &theirs.title)?
        };
        (self.title, self.body) = (title, merge(body, &self.body, &theirs.body)?);
        Some(())
    }

    /// Keeps both sides of the lines that clash, or else both texts whole.
    pub fn keep_both(&mut self, theirs: &Self) {
        let base = self.base.as_ref().filter(|(_, body)| !body.is_empty() && tidy(&self.title) == tidy(&theirs.title));
        match base.and_then(|(_, body)| keep_both(body, &self.body, &theirs.body)) {
            Some(body) => self.body = body,
            None => self.append(theirs),
        }
    }

    /// Keeps both texts whole.
    pub fn append(&mut self, theirs: &Self) {
        let heading =
            if tidy(&theirs.title) == tidy(&self.title) { String::new() } else { format!("# {}\n\n", theirs.title) };
        let rest = if theirs.body == self.body { "" } else { &theirs.body };
        self.body = format!("{}\n\n---\n\n{heading}{rest}", self.body);
    }

    /// Makes their version the base of this text.
    pub fn rebase(&mut self, theirs: Self) {
        (self.version, self.base) = (theirs.version, Some((theirs.title, theirs.body)));
        (self.overrides, self.unanswered) = (true, None);
    }
}

fn tidy(title: &str) -> Vec<&str> {
    title.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(base: (&str, &str), title: &str, body: &str) -> DraftText {
        DraftText { base: Some((base.0.into(), base.1.into())), ..saved(title, body) }
    }

    fn saved(title: &str, body: &str) -> DraftText {
        DraftText::saved(title.into(), body.into(), 2)
    }

    #[test]
    fn edits_to_different_places_merge() {
        let mut mine = edited(("Trip", "tent\n\nstove\n\nmap"), "Trip", "big tent\n\nstove\n\nmap");
        assert_eq!(mine.merge(&saved("Summer trip", "tent\n\nstove\n\nmap and compass")), Some(()));
        assert_eq!((&*mine.title, &*mine.body), ("Summer trip", "big tent\n\nstove\n\nmap and compass"));
    }

    #[test]
    fn a_failed_merge_leaves_my_text_as_it_was() {
        let mut mine = edited(("Trip", "Monday"), "Trip", "Tuesday");
        assert_eq!(mine.merge(&saved("Summer trip", "Friday")), None);
        assert_eq!((&*mine.title, &*mine.body), ("Trip", "Tuesday"));
        assert_eq!(saved("Trip", "No base was kept").merge(&saved("Trip", "Friday")), None);
    }

    #[test]
    fn spaces_that_the_server_tidies_in_a_title_are_no_difference() {
        assert!(saved(" Summer  trip ", "tent").reads_as(&saved("Summer trip", "tent")));
        assert!(!saved("Trip", "tent ").reads_as(&saved("Trip", "tent")));
    }

    #[test]
    fn keeping_both_loses_neither_title_nor_body() {
        let mut mine = saved("Trip", "Tuesday");
        mine.append(&saved("Holiday", "Friday"));
        assert_eq!(mine.body, "Tuesday\n\n---\n\n# Holiday\n\nFriday");
    }

    #[test]
    fn keeping_both_repeats_only_the_lines_that_clash() {
        let mut mine = edited(("Trip", "tent\n\nLeave on"), "Trip", "tent\n\nLeave on Tuesday");
        mine.keep_both(&saved("Trip", "big tent\n\nLeave on Friday"));
        assert_eq!(mine.body, "big tent\n\nLeave on Tuesday\nLeave on Friday");
    }

    #[test]
    fn a_draft_in_local_storage_opens_without_its_later_fields() {
        let stored: DraftText = serde_json::from_str(r#"{"title":"Trip","body":"tent","version":2}"#).unwrap();
        assert!(stored == saved("Trip", "tent"));
    }
}
