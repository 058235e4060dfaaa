//! Tagging notes, and renaming, merging and deleting tags.

use domain::{Error, Limited, NoteId, Problem, Result, TAG_COLORS, Tag, limits, text};

use crate::{
    change::Change,
    rows::{note_tags, tags, views},
};

impl Change<'_> {
    pub async fn tag_notes(&mut self, ids: &[NoteId], added: &[String], removed: &[String]) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        for &id in ids {
            self.live_note(id).await?;
        }
        note_tags::remove(self, ids, removed).await?;
        note_tags::add(self, ids, added).await?;
        self.touch(ids).await
    }

    /// Renames a tag, or gives it one of [`TAG_COLORS`].
    pub async fn update_tag(&mut self, tag: &str, name: Option<&str>, color: Option<&str>) -> Result<()> {
        if color.is_some_and(|color| !TAG_COLORS.contains(&color)) {
            return Err(Problem::Argument(format!("A tag's colour is one of {}.", TAG_COLORS.join(", "))).into());
        }
        let (id, before) = tags::named(self, tag).await?.ok_or(Error::NotFound)?;
        let after = Tag {
            name: text::checked_name(name.unwrap_or(&before.name))?,
            color: color.unwrap_or(&before.color).to_owned(),
            hidden: before.hidden,
        };
        tags::put(self, id, Some(&before), Some(&after)).await?;
        rename_in_views(self, &before.name, &after.name).await?;
        Ok(())
    }

    /// Deletes a tag. With `merge_into` that is a merge: its notes get that tag instead.
    pub async fn delete_tag(&mut self, tag: &str, merge_into: Option<&str>) -> Result<()> {
        let (id, before) = tags::named(self, tag).await?.ok_or(Error::NotFound)?;
        let notes = note_tags::notes_with(self, id).await?;
        note_tags::set(self, &notes, id, false).await?;
        tags::put(self, id, Some(&before), None).await?;
        if let Some(merge_into) = merge_into {
            let (merge_into, kept) = tags::named(self, merge_into).await?.ok_or(Error::NotFound)?;
            note_tags::set(self, &notes, merge_into, true).await?;
            rename_in_views(self, &before.name, &kept.name).await?;
        }
        Ok(())
    }
}

async fn rename_in_views(change: &mut Change<'_>, old: &str, new: &str) -> Result<()> {
    views::follow_rename(change, |view| view.rename_tag(old, new, views::same_name)).await
}
