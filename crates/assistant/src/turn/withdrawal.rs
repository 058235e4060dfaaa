//! A note that is hidden from AI in mid-conversation must not travel on with the history.

use std::collections::HashSet;

use domain::{NoteId, Result, TurnId};
use store::{Actor, NoteFilter, Page, Store, Surface};

use crate::conversation::record::{self, PastTurn, Record};

/// The first turn that gave a model a note which is now hidden, and every later one, since those may quote it.
pub async fn turns_to_withdraw(store: &Store, actor: &Actor, turns: &[&PastTurn]) -> Result<Vec<TurnId>> {
    let person = &actor.through(Surface::App);
    if turns.is_empty() || !store.hides_anything(person).await? {
        return Ok(Vec::new());
    }
    let given: Vec<_> = turns.iter().map(|turn| ids_given(turn)).collect();
    let all: Vec<_> = given.iter().flatten().copied().collect();
    let mut hidden = HashSet::new();
    for trashed in [false, true] {
        let filter = NoteFilter { among: Some(all.clone()), trashed, ..NoteFilter::default() };
        let notes = store.list_notes(person, &filter, Page::latest(all.len())).await?.notes;
        hidden.extend(notes.iter().filter(|note| note.hidden.is_some()).map(|note| note.id));
    }
    let first = given.iter().position(|ids| !ids.is_disjoint(&hidden)).unwrap_or(turns.len());
    Ok(turns[first..].iter().map(|turn| turn.id).collect())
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
