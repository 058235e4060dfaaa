//! A note that is hidden from AI in mid-conversation must not travel on with the history.

use std::collections::HashSet;

use domain::{NoteId, Result, TurnId};
use store::{Actor, NoteFilter, Page, Store, Surface};

use crate::conversation::record::{self, PastTurn, Record};

/// The first turn that gave a model a note which is now hidden or deleted, and every later one, since those may quote it.
pub async fn turns_to_withdraw(store: &Store, actor: &Actor, turns: &[&PastTurn]) -> Result<Vec<TurnId>> {
    let person = &actor.through(Surface::App);
    if turns.is_empty() {
        return Ok(Vec::new());
    }
    let given: Vec<_> = turns.iter().map(|turn| ids_given(turn)).collect();
    let all: Vec<_> = given.iter().flatten().copied().collect();
    // Whether a deleted note was hidden can no longer be told.
    let mut hidden: HashSet<_> = turns.iter().flat_map(|turn| notes_read(turn)).collect();
    for trashed in [false, true] {
        let filter = NoteFilter { among: Some(all.clone()), trashed, ..NoteFilter::default() };
        let notes = store.list_notes(person, &filter, Page::latest(all.len())).await?.notes;
        for note in notes {
            _ = if note.hidden.is_some() { hidden.insert(note.id) } else { hidden.remove(&note.id) };
        }
    }
    let first = given.iter().position(|ids| !ids.is_disjoint(&hidden)).unwrap_or(turns.len());
    Ok(turns[first..].iter().map(|turn| turn.id).collect())
}

fn notes_read(turn: &PastTurn) -> impl Iterator<Item = NoteId> {
    let reads = record::answered(&turn.records).filter_map(|(_, result)| result.read.as_ref());
    reads.flat_map(|read| read.notes()).chain(&turn.opening.quoted).map(|note| note.id)
}

/// Every sentence and result gives a note's id beside whatever it says of that note.
fn ids_given(turn: &PastTurn) -> HashSet<NoteId> {
    let records = turn.records.iter().filter_map(|record| match record {
        Record::Result(result) => Some(result.content.clone()),
        Record::Statement(statement) => Some(record::encode(statement)),
        _ => None,
    });
    let carried = turn.opening.carried.iter().map(|write| record::encode(&write.told()));
    let texts: Vec<_> = turn.opening.sentences.iter().cloned().chain(records).chain(carried).collect();
    texts
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()))
        .filter_map(|word| word.parse().ok())
        .collect()
}
