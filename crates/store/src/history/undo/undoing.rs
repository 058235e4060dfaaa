//! Reverts the entries of one change in the right order, and collects those that it had to leave.

use std::collections::{BTreeSet, HashSet};

use domain::{ColumnId, Error, NoteId, Problem, Result};
use sqlx::query_scalar;

use super::{
    batches::{self, Siblings},
    creations,
    leftover::{Leftover, Reason},
    side_effects::SideEffects,
};
use crate::{
    change::{Audience, Change, ColumnField, Diff, Entry, NoteField, PropertyField, StoredEntry, ViewField},
    rows::{property_values, trash},
};

/// An entry to revert, and whether it is about something that the actor may not know of.
type Step<'a> = (&'a Entry, &'a StoredEntry, bool);

pub struct Undoing<'a> {
    pub number: i64,
    pub action: &'a str,
    /// Last entry first.
    pub entries: &'a [(&'a Entry, &'a StoredEntry)],
    pub left: Vec<Leftover>,
}

impl<'a> Undoing<'a> {
    pub async fn run(&mut self, change: &mut Change<'_>) -> Result<()> {
        let unseen = self.unseen(change).await?;
        let moved_in = self.cards_moved_to_new_boards(change).await?;
        let all: Vec<_> = self.entries.iter().map(|(entry, _)| *entry).collect();
        let (siblings, side_effects) = (Siblings::of(&all), SideEffects::of(self.action, &all));
        let created = all.iter().filter(|entry| matches!(entry, Entry::Note(..)) && entry.is_creation());
        let created: HashSet<_> = created.copied().filter_map(owning_note).collect();
        let (back, mut steps) = (self.brought_back(), Vec::new());
        let is_back: HashSet<_> = back.iter().map(|(id, _)| id).collect();
        for &(entry, stored) in self.entries {
            let is_of_new_note = owning_note(entry).is_some_and(|note| created.contains(&note));
            let is_unseen = unseen.contains(&stored.subject_id);
            if !(is_of_new_note
                || matches!(entry, Entry::Note(id, NoteField::Trashed(_)) if is_back.contains(id))
                || (change.for_ai && entry.audience() == Audience::People)
                || (is_unseen && !side_effects.include(entry)))
            {
                steps.push((entry, stored, is_unseen));
            }
        }
        // Older notes come out from under the new ones first, or they would go to the trash with them.
        let (first, steps): (Vec<_>, Vec<_>) = steps.into_iter().partition(|(entry, ..)| {
            matches!(entry, Entry::Note(_, NoteField::Parent(Diff { after: Some(it), .. })) if created.contains(it))
        });
        self.revert_all(change, &first, &siblings).await?;
        self.trash_created_notes(change, &unseen).await?;
        self.revert_all(change, &steps, &siblings).await?;
        self.discard(change, &back, &unseen).await?;
        // These went to the trash along with the new board's note, and have since moved back to where they came from.
        for (card, column) in moved_in {
            if change.note(card).await?.column != Some(column) {
                trash::restore(change, &[card]).await?;
            }
        }
        self.tidy_up(change, &unseen).await
    }

    async fn revert_all(&mut self, change: &mut Change<'_>, steps: &[Step<'_>], siblings: &Siblings) -> Result<()> {
        for mut rest in steps.chunk_by(|(.., a), (.., b)| a == b) {
            while !rest.is_empty() {
                let batch;
                (batch, rest) = rest.split_at(batches::length(rest.iter().map(|(entry, ..)| *entry)));
                self.revert(change, batch, siblings).await?;
            }
        }
        Ok(())
    }

    /// The entries of a batch are all about things that the actor may know of, or none is.
    async fn revert(&mut self, change: &mut Change<'_>, batch: &[Step<'_>], siblings: &Siblings) -> Result<()> {
        let (was_for_ai, is_unseen) = (change.for_ai, batch[0].2);
        let entries: Vec<_> = batch.iter().map(|(entry, ..)| *entry).collect();
        change.for_ai &= !is_unseen;
        let outcomes = batches::revert(change, &entries, siblings).await;
        change.for_ai = was_for_ai;
        for (&(entry, stored, _), outcome) in batch.iter().zip(outcomes?) {
            // Tags are created on first use, so it is no failure if a new one has found other uses.
            let is_new_tag = matches!(entry, Entry::Tag(..)) && entry.is_creation();
            let goes_unsaid = is_unseen || is_new_tag || (change.for_ai && matches!(entry, Entry::View(..)));
            if !(goes_unsaid && matches!(outcome, Err(Error::NotFound | Error::Conflict | Error::Invalid(_)))) {
                self.report(stored, outcome)?;
            }
        }
        Ok(())
    }

    /// The notes that an undo took out of the trash, as the redo of their creation does. Like new notes, they go there
    /// again only if they have not been worked on since.
    fn brought_back(&self) -> Vec<(NoteId, &'a StoredEntry)> {
        let (mut trashed, mut back) = (HashSet::new(), Vec::new());
        for &(entry, stored) in self.entries.iter().rev().filter(|_| self.action == "undo") {
            match entry {
                Entry::Note(id, NoteField::Trashed(Diff { after: true, .. })) => _ = trashed.insert(*id),
                Entry::Note(id, NoteField::Trashed(_)) => back.push((*id, stored)),
                _ => {}
            }
        }
        back.retain(|(id, _)| !trashed.contains(id));
        back
    }

    async fn discard(
        &mut self,
        change: &mut Change<'_>,
        notes: &[(NoteId, &StoredEntry)],
        unseen: &HashSet<String>,
    ) -> Result<()> {
        let seen: Vec<_> = notes.iter().map(|(id, _)| *id).filter(|id| !unseen.contains(id.as_str())).collect();
        let kept = creations::discard(change, self.number, &seen).await?;
        let mut kept = notes.iter().filter(|(id, _)| kept.contains(id));
        kept.try_for_each(|(_, stored)| self.report(stored, Err(Error::Conflict)))
    }

    /// The older notes that the change moved onto the board of a note that it created, each with its column there.
    async fn cards_moved_to_new_boards(&self, change: &mut Change<'_>) -> Result<Vec<(NoteId, ColumnId)>> {
        let entries = || self.entries.iter().map(|(entry, _)| *entry);
        let new_notes = entries().filter(|entry| matches!(entry, Entry::Note(..)) && entry.is_creation());
        let new_notes: HashSet<_> = new_notes.filter_map(owning_note).collect();
        let is_of_new_note = |entry| owning_note(entry).is_some_and(|note| new_notes.contains(&note));
        let new_columns = entries().filter_map(|entry| match entry {
            Entry::Column(id, _) if is_of_new_note(entry) => Some(*id),
            _ => None,
        });
        let (new_columns, mut cards): (HashSet<_>, _) = (new_columns.collect(), Vec::new());
        for entry in entries() {
            if let Entry::Note(id, NoteField::Place(Diff { after: Some(place), .. })) = entry
                && new_columns.contains(&place.column)
                && !new_notes.contains(id)
                && change.note(*id).await.is_ok_and(|note| !note.trashed)
            {
                cards.push((*id, place.column));
            }
        }
        Ok(cards)
    }

    /// A note that the change created goes to the trash as it is, with all that is inside it.
    async fn trash_created_notes(&mut self, change: &mut Change<'_>, unseen: &HashSet<String>) -> Result<()> {
        let creations = self.entries.iter().rev().filter_map(|&(entry, stored)| match entry {
            Entry::Note(id, _) if entry.is_creation() => Some((*id, stored)),
            _ => None,
        });
        let creations: Vec<_> = creations.collect();
        self.discard(change, &creations, unseen).await
    }

    /// The notes, and the columns and tags, that the actor may not know of.
    async fn unseen(&self, change: &mut Change<'_>) -> Result<HashSet<String>> {
        let unseen = query_scalar!(
            "select distinct subject_id from change_entries
             where $3 and workspace_id = $1 and number = $4 and subject in ('note', 'column', 'tag')
               and log_name($1, $2, $3, subject, subject_id) is null",
            change.workspace(),
            change.user(),
            change.for_ai,
            self.number,
        );
        Ok(unseen.fetch_all(change.db()).await?.into_iter().collect())
    }

    async fn tidy_up(&self, change: &mut Change<'_>, unseen: &HashSet<String>) -> Result<()> {
        let (mut restored, mut properties) = (Vec::new(), BTreeSet::new());
        for (entry, _) in self.entries {
            match entry {
                Entry::Note(id, NoteField::Trashed(Diff { after: true, .. })) if !unseen.contains(id.as_str()) => {
                    restored.push(*id);
                }
                Entry::Property(id, PropertyField::Options(_)) | Entry::Value(_, id, _) => _ = properties.insert(*id),
                _ => {}
            }
        }
        trash::leave_trashed_boards(change, &restored).await?;
        for property in properties {
            property_values::keep_options_in_use(change, property).await?;
        }
        Ok(())
    }

    /// Adds a leftover if the entry could not be reverted.
    pub fn report(&mut self, entry: &StoredEntry, outcome: Result<()>) -> Result<()> {
        let reason = match outcome {
            Err(Error::Invalid(Problem::ColumnNotEmpty)) => Reason::InUse,
            Err(Error::Conflict | Error::Invalid(_)) => Reason::ChangedSince,
            Err(Error::NotFound | Error::Forbidden) => Reason::OutOfReach,
            other => return other,
        };
        let (subject, id, field) = (entry.subject.clone(), entry.subject_id.clone(), entry.field.clone());
        self.left.push(Leftover { change: self.number, subject, id, field, reason });
        Ok(())
    }
}

/// The note that an entry is about, or whose board has gained the column or view that it is about.
fn owning_note(entry: &Entry) -> Option<NoteId> {
    match entry {
        Entry::Note(id, _) | Entry::Value(id, ..) => Some(*id),
        Entry::Column(_, ColumnField::Row(row)) => row.after.as_ref()?.board.note(),
        Entry::View(_, ViewField::Row(row)) => row.after.as_ref()?.board?.note(),
        _ => None,
    }
}
