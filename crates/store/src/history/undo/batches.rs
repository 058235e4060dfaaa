//! Groups a change's entries into batches, each of which a few statements revert however long it is.

use std::collections::HashSet;

use domain::{Error, NoteId, PropertyId, Result, TagId};

use super::{
    notes::{self, Refused},
    revert,
};
use crate::{
    change::{Change, Diff, Entry, NoteField},
    rows::{self, trash},
};

/// What the entries of a batch have in common.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Place,
    /// Each of these has the state to return to.
    Trashed(bool),
    Parent(Option<NoteId>),
    Hidden(bool),
    Archived(bool),
    Tagged(TagId, bool),
    Value(PropertyId),
}

/// What reverting one entry needs to know of the others in its change.
pub struct Siblings {
    trashed_or_restored: HashSet<NoteId>,
    /// The change did nothing but hide notes from AI or show them. Otherwise a note's flag was only set to keep it hidden.
    is_about_hiding: bool,
}

impl Siblings {
    pub fn of(entries: &[&Entry]) -> Self {
        let kinds = || entries.iter().map(|entry| kind_of(entry));
        let trashed = kinds().flatten().filter(|(_, kind)| matches!(kind, Kind::Trashed(_)));
        Self {
            trashed_or_restored: trashed.map(|(id, _)| id).collect(),
            is_about_hiding: kinds().all(|kind| matches!(kind, Some((_, Kind::Hidden(_))))),
        }
    }
}

/// How many of the first entries form one batch: the same kind of entry about different notes, or else one entry.
pub fn length<'a>(entries: impl Iterator<Item = &'a Entry>) -> usize {
    let (mut notes, mut shared) = (HashSet::new(), None);
    let alike =
        entries.map_while(kind_of).take_while(|(id, kind)| shared.get_or_insert(*kind) == kind && notes.insert(*id));
    alike.count().max(1)
}

/// The outcome for each entry of a batch.
pub async fn revert(change: &mut Change<'_>, batch: &[&Entry], siblings: &Siblings) -> Result<Vec<Result<()>>> {
    let Some((_, kind)) = kind_of(batch[0]) else { return Ok(vec![revert::revert_entry(change, batch[0]).await]) };
    let ids: Vec<_> = batch.iter().filter_map(|entry| Some(kind_of(entry)?.0)).collect();
    let found = change.reachable(&ids).await?;
    let reached: Vec<_> = ids.iter().copied().filter(|id| found.contains(id)).collect();
    let all = |()| Refused::new();
    let refused = match kind {
        Kind::Trashed(true) => trash::put_back(change, &reached).await.map(all),
        Kind::Trashed(false) => notes::restore(change, &reached).await,
        Kind::Hidden(hidden) => rows::notes::set_hidden(change, &reached, hidden).await.map(all),
        Kind::Archived(archived) => rows::notes::set_archived(change, &reached, archived).await.map(drop).map(all),
        Kind::Tagged(tag, tagged) => notes::revert_tagging(change, &reached, tag, tagged).await.map(all),
        Kind::Value(property) => {
            let diffs = batch.iter().filter_map(|entry| match entry {
                Entry::Value(id, _, diff) if found.contains(id) => Some((*id, diff)),
                _ => None,
            });
            notes::revert_values(change, property, diffs.collect()).await
        }
        Kind::Parent(before) => {
            let found = change.notes(&reached).await?;
            let afters = batch.iter().filter_map(|entry| match entry {
                Entry::Note(id, NoteField::Parent(diff)) => Some((found.get(id)?, diff.after)),
                _ => None,
            });
            notes::revert_parents(change, before, afters.collect(), &siblings.trashed_or_restored).await
        }
        Kind::Place => {
            let found = change.notes(&reached).await?;
            let diffs = batch.iter().filter_map(|entry| match entry {
                Entry::Note(id, NoteField::Place(diff)) => Some((found.get(id)?, diff)),
                _ => None,
            });
            notes::revert_places(change, diffs.collect(), &siblings.trashed_or_restored).await
        }
    };
    let outcome = |id: &NoteId| match &refused {
        _ if !found.contains(id) => Err(Error::NotFound),
        Ok(refused) => refused.get(id).cloned().map_or(Ok(()), Err),
        Err(error) => Err(error.clone()),
    };
    if matches!(kind, Kind::Hidden(_)) && siblings.is_about_hiding {
        change.released.notes.extend(reached);
    }
    Ok(ids.iter().map(outcome).collect())
}

fn kind_of(entry: &Entry) -> Option<(NoteId, Kind)> {
    Some(match entry {
        Entry::Value(id, property, _) => (*id, Kind::Value(*property)),
        Entry::Note(id, NoteField::Place(_)) => (*id, Kind::Place),
        Entry::Note(id, NoteField::Parent(parent)) => (*id, Kind::Parent(parent.before)),
        Entry::Note(id, NoteField::Trashed(flag)) => (*id, Kind::Trashed(flag.before)),
        Entry::Note(id, NoteField::Archived(flag)) => (*id, Kind::Archived(flag.before)),
        Entry::Note(id, NoteField::Hidden(flag)) => (*id, Kind::Hidden(flag.before)),
        Entry::Note(id, NoteField::Tag(Diff { before, after })) => {
            (*id, Kind::Tagged(before.or(*after)?, before.is_some()))
        }
        _ => return None,
    })
}
