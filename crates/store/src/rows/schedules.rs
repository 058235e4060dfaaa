//! A note's schedule, and the due date that goes with it.

use chrono::Utc;
use domain::{
    Clock, NoteId, Property, PropertyId, PropertyKind, PropertyValue, Result, Schedule, Tz, parse_zone, text,
};
use sqlx::{query, query_scalar, types::Json};

use super::{properties, property_values};
use crate::{
    change::{Change, Diff, NoteField},
    read::all_properties,
};

pub(crate) async fn put(change: &mut Change<'_>, id: NoteId, before: Schedule, after: Schedule) -> Result<()> {
    let stored = (after != Schedule::default()).then_some(Json(&after));
    query!("update notes set schedule = $2 where id = $1", id.as_str(), stored as _).execute(change.db()).await?;
    change.record_note(id, NoteField::Schedule(Diff::new(before, after)));
    Ok(())
}

/// The property for a note's due date, which is made if the workspace has none, and the note's value for it.
pub(crate) async fn due(change: &mut Change<'_>, note: NoteId) -> Result<(PropertyId, Option<PropertyValue>)> {
    let actor = change.actor;
    let all = all_properties(change.db(), actor).await?;
    let mut fitting: Vec<&Property> = all.iter().filter(|it| it.is_due_date()).collect();
    fitting.sort_by_key(|it| it.due.is_none());
    for property in &fitting {
        if let Some(value) = property_values::of_note(change, note, property.id).await? {
            return Ok((property.id, Some(value)));
        }
    }
    if let Some(first) = fitting.first() {
        return Ok((first.id, None));
    }
    let name =
        text::numbered("Due", |name| all.iter().all(|other| text::name_key(&other.name) != text::name_key(name)));
    Ok((properties::create(change, &name, PropertyKind::Date, &[]).await?.id, None))
}

/// Now, in the actor's stored zone.
pub(crate) async fn clock(change: &mut Change<'_>) -> Result<Clock> {
    let zone = query_scalar!("select time_zone from users where id = $1", change.user()).fetch_one(change.db()).await?;
    Ok(Clock { now: Utc::now(), zone: parse_zone(&zone).unwrap_or(Tz::UTC) })
}
