//! A turn that replaces another takes over its writes, and must not make them a second time.

use std::collections::HashSet;

use domain::{Effect, Error, Event, NoteSummary, Problem, Read, Result, Thing};
use serde_json::{Value, json};
use store::{Actor, Store, Surface};
use tools::{Approval, ToolContext};

use crate::{
    conversation::record::{Opening, Write},
    prompt,
    provider::Call,
};

pub enum Repeat<'a> {
    Whole(&'a Write),
    /// With what to tell the model.
    Part(String),
}

/// The writes less whatever has been undone, or changed again, since.
pub async fn still_standing(store: &Store, model: &Actor, mut writes: Vec<Write>) -> Result<Vec<Write>> {
    let numbers: Vec<_> = writes.iter().filter_map(|write| Some(write.change()?.number)).collect();
    let (undone, person) = (store.undone(model, &numbers).await?, model.through(Surface::App));
    for write in &mut writes {
        let Some(Read::Change(change)) = &mut write.result.read else { continue };
        let told = change.told.first.len();
        for (effects, reader) in [(&mut change.effects, &person), (&mut change.told, model)] {
            let ids: Vec<_> = effects.first.iter().filter_map(note_of).collect();
            let notes = store.summaries(reader, &ids).await?;
            effects.first.retain(|effect| {
                note_of(effect).is_none_or(|id| notes.iter().any(|note| note.id == id && holds(&effect.event, note)))
            });
        }
        // The old result may speak of a note that has since been hidden.
        if change.told.first.len() < told || change.told.more {
            write.result.content = json!({ "done": prompt::already_done(&change.told.first) }).to_string();
        }
    }
    writes.retain(|write| {
        write.change().is_some_and(|change| !undone.contains(&change.number) && !change.effects.first.is_empty())
    });
    Ok(writes)
}

/// A model seldom words a call the same way twice, so a retry's writes are tried first, and compared by what they do.
///
/// Another value for a property is a correction, unless `may_shift`: in guided mode, "a week later" counts from the last one.
pub async fn repeat_of<'a>(
    opening: &'a Opening,
    tools: &ToolContext,
    call: &Call,
    arguments: &Value,
    may_shift: bool,
) -> Option<Repeat<'a>> {
    let same_call = opening.carried.iter().find(|write| write.call.is_like(call) && !write.told().is_empty());
    if opening.carried.is_empty() || !tools::writes(&call.tool) || !(opening.is_retry || same_call.is_some()) {
        return None;
    }
    // Moving and trashing do no harm twice, and must act on whatever has been moved back.
    let is_harmless = matches!(call.tool.as_str(), "move_cards" | "trash_notes" | "restore_notes");
    if let Some(write) = same_call.filter(|_| !is_harmless && call.tool != "update_notes") {
        return Some(Repeat::Whole(write));
    }
    let dry_run = ToolContext {
        approval: Approval::All,
        actor: Actor { request_key: None, ..tools.actor.clone() },
        ..tools.clone()
    };
    let proposed = match tools::call(&dry_run, &call.tool, arguments.clone()).await {
        Err(Error::Invalid(Problem::NeedsApproval(proposal))) => proposal.effects.first,
        _ => return same_call.map(Repeat::Whole),
    };
    let is_creation = |effect: &&Effect| effect.event == Event::Created;
    let created: Vec<_> = proposed.iter().filter(is_creation).filter_map(note_of).collect();
    let is_detail = |effect: &&Effect| match note_of(effect) {
        Some(id) => !is_creation(effect) && created.contains(&id),
        None => effect.thing == Thing::Tag && is_creation(effect),
    };
    let is_outdone = |new: &Effect, old: &Effect| {
        is_creation(&new)
            && new.name != old.name
            && proposed.iter().filter(is_creation).any(|other| other.name == old.name)
    };
    let made_by = |effect: &Effect| {
        opening
            .carried
            .iter()
            .find(|write| write.told().iter().any(|old| repeats(effect, old, may_shift) && !is_outdone(effect, old)))
    };
    let (repeated, new): (Vec<_>, Vec<_>) =
        proposed.iter().filter(|effect| !is_detail(effect)).partition(|effect| made_by(effect).is_some());
    match (repeated.first(), new.is_empty()) {
        (Some(effect), true) => made_by(effect).map(Repeat::Whole),
        (Some(_), false) if !is_harmless => prompt::already_done(repeated).map(Repeat::Part),
        _ => None,
    }
}

fn note_of(effect: &Effect) -> Option<domain::NoteId> {
    if let Thing::Note(id) = effect.thing { Some(id) } else { None }
}

fn holds(event: &Event, note: &NoteSummary) -> bool {
    // The log shortens long names.
    let is = |now: &str, logged: &str| logged.strip_suffix('…').map_or(now == logged, |start| now.starts_with(start));
    match event {
        Event::Trashed(trashed) => note.trashed == *trashed,
        _ if note.trashed => false,
        Event::Moved(None) => note.card.is_none(),
        Event::Moved(Some(column)) => note.card.as_ref().is_some_and(|card| is(&card.column_name, column)),
        Event::Archived(archived) => note.archived == *archived,
        Event::Pinned(pinned) => note.pinned == *pinned,
        Event::Renamed { to, .. } => is(&note.title, to),
        Event::Tagged(name, tagged) => note.tags.iter().any(|tag| is(&tag.name, name)) == *tagged,
        Event::Value { property, value, .. } => {
            match (note.properties.iter().find(|named| is(&named.name, property)), value) {
                (Some(named), Some(value)) => is(&named.value.to_string(), value),
                (now, value) => now.is_none() && value.is_none(),
            }
        }
        _ => true,
    }
}

fn repeats(new: &Effect, old: &Effect, may_shift: bool) -> bool {
    match (&new.event, &old.event) {
        (Event::Created, Event::Created) => {
            std::mem::discriminant(&new.thing) == std::mem::discriminant(&old.thing)
                && is_much_the_same(&new.name, &old.name)
        }
        _ if note_of(new).is_none() || new.thing != old.thing => false,
        (Event::Value { property, .. }, Event::Value { property: earlier, .. }) if may_shift => property == earlier,
        (Event::Edited { .. }, Event::Edited { .. }) | (Event::Reordered, Event::Moved(_)) => true,
        (event, earlier) => event == earlier,
    }
}

/// "Buy milk" and "buy some milk", but not "Buy bread".
fn is_much_the_same(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|title| crate::language::Words::new(title).content().into_iter().collect::<HashSet<_>>());
    let shared = a.intersection(&b).count();
    shared > 0 && (shared == a.len().min(b.len()) || shared * 4 >= a.len().max(b.len()) * 3) || a == b
}
