//! Deleting a column, tag, property or option changes hidden notes too. A model that undoes the deletion must put
//! those back, though it may touch nothing else about them.

use std::collections::HashSet;

use domain::NoteId;

use crate::change::{ColumnField, Diff, Entry, NoteField, PropertyField, TagField};

/// The actions in which every entry about a note is such a side effect.
const STRUCTURAL_ACTIONS: [&str; 6] =
    ["delete_column", "delete_board", "delete_tag", "delete_property", "update_property", "undo"];

/// Picks the side effects out of one change's entries.
pub struct SideEffects<'a> {
    is_structural: bool,
    /// The ids of the columns, tags and properties that were deleted, and of the properties whose options changed.
    causes: HashSet<&'a str>,
    /// The notes that lost a deleted tag. A tag that one of them gained is the one that it was merged into.
    retagged: HashSet<NoteId>,
}

impl<'a> SideEffects<'a> {
    pub fn of(action: &str, entries: &[&'a Entry]) -> Self {
        let causes = entries.iter().filter_map(|entry| match *entry {
            Entry::Column(id, ColumnField::Row(Diff { after: None, .. })) => Some(id.as_str()),
            Entry::Tag(id, TagField::Row(Diff { after: None, .. })) => Some(id.as_str()),
            Entry::Property(id, PropertyField::Row(Diff { after: None, .. }) | PropertyField::Options(_)) => {
                Some(id.as_str())
            }
            _ => None,
        });
        let causes: HashSet<_> = causes.collect();
        let retagged = entries.iter().filter_map(|entry| match entry {
            Entry::Note(note, NoteField::Tag(Diff { before: Some(tag), .. })) if causes.contains(tag.as_str()) => {
                Some(*note)
            }
            _ => None,
        });
        let changes_structure = entries.iter().any(|entry| !matches!(entry, Entry::Note(..) | Entry::Value(..)));
        Self {
            is_structural: changes_structure && STRUCTURAL_ACTIONS.contains(&action),
            retagged: retagged.collect(),
            causes,
        }
    }

    pub fn include(&self, entry: &Entry) -> bool {
        let is_caused = match entry {
            Entry::Note(_, NoteField::Place(place)) => {
                place.before.as_ref().is_some_and(|from| self.causes.contains(from.column.as_str()))
            }
            Entry::Note(note, NoteField::Tag(_)) => self.retagged.contains(note),
            Entry::Value(_, property, _) => self.causes.contains(property.as_str()),
            _ => return false,
        };
        is_caused || self.is_structural
    }
}
