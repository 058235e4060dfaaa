//! Adds details to the creation of a note. The log only says that it was created, and a receipt must say where and with
//! what.

use domain::{BoardRef, Effect, Effects, Event, NoteId, NoteSummary, Result, Thing};
use sqlx::PgConnection;

use super::summary::{complete, push_visible, select};
use crate::change::Actor;

/// Follows each creation with the note's column, tags and values as they are now.
pub(crate) async fn describe_creations(db: &mut PgConnection, actor: &Actor, effects: Effects) -> Result<Effects> {
    let ids: Vec<_> = effects.first.iter().filter_map(created).collect();
    if ids.is_empty() {
        return Ok(effects);
    }
    let mut query = select(actor);
    push_visible(query.push(" from"), actor);
    let rows = query.push(" where n.id = any(").push_bind(ids).push(")").build_query_as().fetch_all(&mut *db).await?;
    let notes = complete(db, rows).await?;
    let first = effects.first.into_iter().flat_map(|effect| {
        match notes.iter().find(|note| Some(note.id) == created(&effect)) {
            Some(note) => described(&effect, note),
            None => vec![effect],
        }
    });
    Ok(Effects { first: first.collect(), ..effects })
}

fn created(effect: &Effect) -> Option<NoteId> {
    if let (Thing::Note(id), Event::Created) = (effect.thing, &effect.event) { Some(id) } else { None }
}

fn described(creation: &Effect, note: &NoteSummary) -> Vec<Effect> {
    let column = note.card.iter().map(|card| Event::Moved(Some(card.column_name.clone())));
    let tags = note.tags.iter().map(|tag| Event::Tagged(tag.name.clone(), true));
    let values = (note.properties.iter()).map(|named| Event::Value {
        property: named.name.clone(),
        value: Some(named.value.to_string()),
        is_number: matches!(named.value, domain::PropertyValue::Number(_)),
    });
    let board = note.card.as_ref().map(|card| card.board.clone()).filter(|board| board.id != BoardRef::Workspace);
    let events = [Event::Created].into_iter().chain(column).chain(tags).chain(values);
    events.map(|event| Effect { event, board: board.clone(), ..creation.clone() }).collect()
}
