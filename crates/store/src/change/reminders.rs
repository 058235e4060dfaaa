//! Keeps the row of each reminder in step with its note's schedule and due date.

use chrono::{TimeDelta, Utc};
use domain::{NamedValue, NoteId, Result, Schedule, due_among};
use sqlx::{PgConnection, query, query_scalar, types::Json};

use super::{
    PropertyField,
    entry::{Entry, NoteField},
};

/// One that was set offline may arrive after its time.
const STILL_WANTED: TimeDelta = TimeDelta::days(1);

/// The note whose reminder an entry may move.
pub fn moved_by(entry: &Entry) -> Option<NoteId> {
    match entry {
        Entry::Note(id, NoteField::Schedule(_)) => Some(*id),
        Entry::Value(id, _, diff) => diff.before.iter().chain(&diff.after).any(|it| it.day().is_some()).then_some(*id),
        _ => None,
    }
}

/// Whether an entry may change which property holds the due date.
pub fn redefines_due(entry: &Entry) -> bool {
    matches!(entry, Entry::Property(_, PropertyField::Name(_) | PropertyField::Due(_)))
}

/// The notes of a workspace that have a reminder.
pub async fn reminded(db: &mut PgConnection, workspace: &str) -> Result<Vec<NoteId>> {
    let notes = query_scalar!(
        r#"select id as "id: NoteId" from reminders join notes on id = note_id where workspace_id = $1 and user_id is null"#,
        workspace
    );
    Ok(notes.fetch_all(db).await?)
}

/// A reminder whose time has passed does not fire.
pub async fn plan(db: &mut PgConnection, notes: &[NoteId]) -> Result<()> {
    if notes.is_empty() {
        return Ok(());
    }
    let rows = query!(
        r#"with gone as (
               delete from reminders where note_id = any($1) and user_id is null and not has_fired
                 and (select schedule->'reminder'->'by' is null from notes where id = note_id)
           )
           select id as "id: NoteId", schedule as "schedule!: Schedule", (
               select jsonb_agg(jsonb_build_object('name', name, 'due', due, 'value', stored_value(v)) order by name_key)
               from property_values v join properties p on p.id = property_id where note_id = n.id and date is not null
           ) as "dates: Json<Vec<NamedValue>>"
           from notes n where id = any($1) and schedule->'reminder'->'by' is not null"#,
        notes as _,
    );
    let (now, mut ids, mut instants, mut passed) = (Utc::now(), Vec::new(), Vec::new(), Vec::new());
    for row in rows.fetch_all(&mut *db).await? {
        let Some(reminder) = row.schedule.reminder else { continue };
        let instant = reminder.instant(due_among(&row.dates.unwrap_or_default())).unwrap_or_default();
        ids.push(row.id);
        instants.push(instant);
        passed.push(instant < if reminder.at.is_some() { now - STILL_WANTED } else { now });
    }
    if !ids.is_empty() {
        query!(
            "insert into reminders (note_id, due_at, has_fired) select * from unnest($1::text[], $2::timestamptz[], $3::bool[])
             on conflict (note_id, user_id) do update set due_at = excluded.due_at, has_fired = excluded.has_fired
             where reminders.due_at <> excluded.due_at",
            &ids as _,
            &instants,
            &passed,
        )
        .execute(db)
        .await?;
    }
    Ok(())
}
