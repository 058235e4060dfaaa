//! Creating notes and setting their fields.

use domain::{CommentId, Limited, NoteId, PropertyId, PropertyValue, Result, limits};

use crate::{
    change::Change,
    rows::{
        comments,
        new_notes::{self, NewNote},
        note_tags, notes,
        saves::{self, Saving},
        set_value::set_value,
        texts::Text,
    },
};

/// Parts that are left empty stay as they are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NoteEdit {
    pub title: Option<String>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
    /// `None` clears a value.
    pub values: Vec<(PropertyId, Option<PropertyValue>)>,
    pub pinned: Option<bool>,
    pub archived: Option<bool>,
    /// `Some(None)` is the top of the tree.
    pub parent: Option<Option<NoteId>>,
    pub schedule: Vec<domain::ScheduleEdit>,
    /// A comment to add.
    pub comment: Option<String>,
}

impl Change<'_> {
    pub async fn create_note(&mut self, mut note: NewNote) -> Result<NoteId> {
        let schedule = std::mem::take(&mut note.schedule);
        let id = match note.template {
            Some(template) => self.create_from_template(template, note).await?,
            None => new_notes::create(self, note).await?,
        };
        for edit in &schedule {
            self.schedule_notes(&[id], edit).await?;
        }
        Ok(id)
    }

    pub async fn create_notes(&mut self, notes: Vec<NewNote>) -> Result<Vec<NoteId>> {
        Limited::Items.check(notes.len(), limits::SELECTION)?;
        let mut ids = Vec::new();
        for note in notes {
            ids.push(self.create_note(note).await?);
        }
        Ok(ids)
    }

    pub async fn update_notes(&mut self, ids: &[NoteId], edit: &NoteEdit) -> Result<()> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        for &id in ids {
            let before = self.live_note(id).await?;
            if let Some(title) = edit.title.as_ref().filter(|title| **title != before.title) {
                let text = Text::checked(title, &self.body(id).await?).await?;
                saves::save(self, id, &before, &text, Saving::NewVersion).await?;
            }
            for (property, value) in &edit.values {
                set_value(self, id, *property, value.clone()).await?;
            }
            if let Some(pinned) = edit.pinned {
                notes::set_pinned(self, id, pinned).await?;
            }
            if let Some(comment) = &edit.comment {
                comments::add(self, CommentId::random(), id, comment).await?;
            }
        }
        for change in &edit.schedule {
            self.schedule_notes(ids, change).await?;
        }
        if let Some(parent) = edit.parent {
            self.nest_notes(ids, parent).await?;
        }
        if let Some(archived) = edit.archived {
            self.archive_cards(ids, archived).await?;
        }
        note_tags::remove(self, ids, &edit.remove_tags).await?;
        note_tags::add(self, ids, &edit.add_tags).await?;
        self.touch(ids).await
    }

    /// Pinned notes come first in the list.
    pub async fn pin_notes(&mut self, ids: &[NoteId], pinned: bool) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        for &id in ids {
            self.live_note(id).await?;
            notes::set_pinned(self, id, pinned).await?;
        }
        Ok(())
    }
}
