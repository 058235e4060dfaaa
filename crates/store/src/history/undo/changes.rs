//! Undoes whole changes, and reports the parts that it had to leave.

use std::collections::{BTreeSet, HashSet};

use domain::{ColumnId, Error, Limited, NoteId, Problem, Result, limits};
use serde::{Deserialize, Serialize};
use sqlx::{query, query_as, query_scalar};

use super::{
    batches::{self, Siblings},
    creations,
    side_effects::SideEffects,
};
use crate::{
    change::{
        Actor, Audience, Change, ColumnField, Diff, Entry, NoteField, PropertyField, StoredEntry, ViewField, Written,
        begin,
    },
    db::{Store, blocking},
    rows::{property_values, trash},
};

/// A part of a change that an undo had to leave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leftover {
    pub change: i64,
    /// `note`, `column`, `tag` and so on, or `change` for all of one.
    pub subject: String,
    pub id: String,
    pub field: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    ChangedSince,
    /// A column cannot go, because it has cards.
    InUse,
    AlreadyUndone,
    /// It was deleted for good, or is not for this actor to change.
    OutOfReach,
}

impl Store {
    /// Undoes these changes, latest first, as one new change.
    pub async fn undo(&self, actor: &Actor, numbers: &[i64]) -> Result<Written<Vec<Leftover>>> {
        Limited::Items.check(numbers.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "undo");
        let mut left = Vec::new();
        for &number in BTreeSet::from_iter(numbers).into_iter().rev() {
            left.extend(undo_change(&mut change, number).await?);
        }
        change.commit(left).await
    }
}

async fn undo_change(change: &mut Change<'_>, number: i64) -> Result<Vec<Leftover>> {
    let logged = query!(
        r#"select action, undone, covered as "covered: Vec<NoteId>" from changes where workspace_id = $1 and number = $4
           and (not $3 or exists (select from telling_entries($1, $2, $3) where number = $4)
                or not exists (select from change_entries where workspace_id = $1 and number = $4))"#,
        change.workspace(),
        change.user(),
        change.for_ai,
        number,
    );
    let logged = logged.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    let whole = |reason| {
        vec![Leftover {
            change: number,
            subject: "change".into(),
            id: number.to_string(),
            field: String::new(),
            reason,
        }]
    };
    if logged.undone {
        return Ok(whole(Reason::AlreadyUndone));
    }
    if logged.action == "create_workspace" {
        return Ok(whole(Reason::OutOfReach));
    }
    let entries = query_as!(
        StoredEntry,
        "select subject, subject_id, field, before, after from change_entries
         where workspace_id = $1 and number = $2 order by ordinal desc",
        change.workspace(),
        number,
    )
    .fetch_all(change.db())
    .await?;

    change.plan_for(entries.len()).await?;
    let entries: Vec<_> = blocking(|| entries.into_iter().map(|stored| (stored.parse(), stored)).collect()).await?;
    let known: Vec<_> = entries.iter().filter_map(|(entry, stored)| Some((entry.as_ref()?, stored))).collect();
    let mut undoing = Undoing { number, action: &logged.action, entries: &known, left: Vec::new() };
    for (_, stored) in entries.iter().filter(|(entry, _)| entry.is_none()) {
        undoing.report(stored, Err(Error::Forbidden))?;
    }
    undoing.run(change).await?;
    // Taking back the very change that hid a note shows it again.
    if !change.actor.is_ai() {
        change.released.notes.extend(logged.covered.unwrap_or_default());
    }
    // A change that is partly undone can be tried again, once what stood in the way has gone.
    if undoing.left.is_empty() {
        mark_undone(change, number).await?;
    }
    Ok(undoing.left)
}

/// An entry to revert, and whether it is about something that the actor may not know of.
type Step<'a> = (&'a Entry, &'a StoredEntry, bool);

struct Undoing<'a> {
    number: i64,
    action: &'a str,
    /// Last entry first.
    entries: &'a [(&'a Entry, &'a StoredEntry)],
    left: Vec<Leftover>,
}

impl<'a> Undoing<'a> {
    async fn run(&mut self, change: &mut Change<'_>) -> Result<()> {
        let unseen = self.unseen(change).await?;
        let moved_in = self.cards_moved_to_new_boards(change).await?;
        let created = self.trash_created_notes(change, &unseen).await?;
        let all: Vec<_> = self.entries.iter().map(|(entry, _)| *entry).collect();
        let (siblings, side_effects) = (Siblings::of(&all), SideEffects::of(self.action, &all));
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
        for mut rest in steps.chunk_by(|(.., a), (.., b)| a == b) {
            while !rest.is_empty() {
                let batch;
                (batch, rest) = rest.split_at(batches::length(rest.iter().map(|(entry, ..)| *entry)));
                self.revert(change, batch, &siblings).await?;
            }
        }
        self.discard(change, &back, &unseen).await?;
        // These went to the trash along with the new board's note, and have since moved back to where they came from.
        for (card, column) in moved_in {
            if change.note(card).await?.column != Some(column) {
                trash::restore(change, &[card]).await?;
            }
        }
        self.tidy_up(change, &unseen).await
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

    /// A note that the change created goes to the trash as it is, with its board. Returns all such notes.
    async fn trash_created_notes(
        &mut self,
        change: &mut Change<'_>,
        unseen: &HashSet<String>,
    ) -> Result<HashSet<NoteId>> {
        let creations = self.entries.iter().rev().filter_map(|&(entry, stored)| match entry {
            Entry::Note(id, _) if entry.is_creation() => Some((*id, stored)),
            _ => None,
        });
        let creations: Vec<_> = creations.collect();
        self.discard(change, &creations, unseen).await?;
        Ok(creations.into_iter().map(|(id, _)| id).collect())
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
    fn report(&mut self, entry: &StoredEntry, outcome: Result<()>) -> Result<()> {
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

/// Marks a change as undone. If it was an undo itself, the changes that it undid count again, and so on.
async fn mark_undone(change: &mut Change<'_>, number: i64) -> Result<()> {
    query!(
        "with recursive earlier (number, undone) as (
             select $2::bigint, true
             union all
             select c.number, not earlier.undone from earlier join changes c on c.workspace_id = $1 and undone_by = earlier.number
         )
         update changes c set undone = earlier.undone, undone_by = case when c.number = $2 then $3 else undone_by end
         from earlier where c.workspace_id = $1 and c.number = earlier.number",
        change.workspace(),
        number,
        change.number(),
    )
    .execute(change.db())
    .await?;
    Ok(())
}
