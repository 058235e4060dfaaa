//! A note's title and body as they are being edited. This is also the form that waits in local storage.

use domain::{RequestKey, merge};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Text {
    pub title: String,
    pub body: String,
    /// The version that this text grew from.
    pub version: i64,
    /// That version's title and body, for a merge. `None` while there is no typing, or if storage had no room.
    pub base: Option<(String, String)>,
    /// It replaces somebody else's save, which the history must keep.
    pub overrides: bool,
    /// The key of a save that was sent and not answered. Sending it again reveals whether that one arrived.
    pub unanswered: Option<RequestKey>,
}

impl Text {
    pub fn saved(title: String, body: String, version: i64) -> Self {
        Self { title, body, version, ..Self::default() }
    }

    /// The server tidies the spaces in a title.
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

    /// Keeps both texts whole.
    pub fn append(&mut self, theirs: &Self) {
        let heading =
            if tidy(&theirs.title) == tidy(&self.title) { String::new() } else { format!("# {}\n\n", theirs.title) };
        let rest = if theirs.body == self.body { "" } else { &theirs.body };
        self.body = format!("{}\n\n---\n\n{heading}{rest}", self.body);
    }

    /// From now on this text grows from theirs.
    pub fn rebase(&mut self, theirs: Self) {
        (self.version, self.base) = (theirs.version, Some((theirs.title, theirs.body)));
        (self.overrides, self.unanswered) = (true, None);
    }
}

fn tidy(title: &str) -> Vec<&str> {
    title.split_whitespace().collect()
}
