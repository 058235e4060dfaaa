//! Hiding notes and tags from AI.

use domain::{Error, Limited, NoteId, Result, Tag, limits};

use crate::{
    change::Change,
    rows::{notes, tags},
};

impl Change<'_> {
    /// All that is inside a hidden note is hidden with it.
    pub async fn hide_notes(&mut self, ids: &[NoteId], hidden: bool) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        self.actor.must_be_person()?;
        self.must_reach(ids).await?;
        self.released.notes.extend(ids);
        notes::set_hidden(self, ids, hidden).await
    }

    /// The notes that carry a hidden tag are hidden with it.
    pub async fn hide_tag(&mut self, tag: &str, hidden: bool) -> Result<()> {
        self.actor.must_be_person()?;
        let (id, before) = tags::named(self, tag).await?.ok_or(Error::NotFound)?;
        self.released.tags.push(id);
        tags::put(self, id, Some(&before), Some(&Tag { hidden, ..before.clone() })).await?;
        Ok(())
    }
}
