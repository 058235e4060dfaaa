//! Makes the card that follows a finished one.

use chrono::Utc;
use domain::{BoardRef, ColumnId, NoteId, PropertyId, PropertyValue, Result, Schedule, body};
use sqlx::query;

use super::{columns, copies, new_notes::NewNote, notes::NoteState, property_values, schedules};
use crate::change::Change;

/// `card` is as it was before its move to `column`. The repeat passes to the new card, so finishing this one again makes no other.
pub(crate) async fn follow(
    change: &mut Change<'_>,
    card: NoteState,
    (board, column): (BoardRef, ColumnId),
) -> Result<()> {
    let Some(repeat) = &card.schedule.repeat else { return Ok(()) };
    let columns = columns::of_board(change, board).await?;
    let is_finished = |id| columns.iter().any(|(other, row)| Some(*other) == id && row.finished);
    let first_pending = columns.iter().find(|(_, row)| !row.finished).map(|(id, _)| *id);
    let Some(first_pending) = first_pending.filter(|_| is_finished(Some(column)) && !is_finished(card.column)) else {
        return Ok(());
    };
    let (property, due) = schedules::due(change, card.id).await?;
    schedules::put(change, card.id, card.schedule.clone(), Schedule { repeat: None, ..card.schedule.clone() }).await?;
    let Some((repeat, next)) = repeat.next(due.as_ref(), Utc::now()) else { return Ok(()) };

    let body = body::unticked(&change.body(card.id).await?);
    let new = copies::copy(change, card.id, NewNote { body, ..NewNote::card(&card.title, first_pending) }).await?;
    let later = Option::zip(next.day(), due.as_ref().and_then(PropertyValue::day)).map(|(next, due)| next - due);
    postpone_dates(change, new, property, later.unwrap_or_default().num_days() as i32).await?;
    let hours = Option::zip(next.time(), due.as_ref().and_then(PropertyValue::time)).map(|(next, due)| next - due);
    property_values::put_many(change, property, vec![(new, Some(next))]).await?;
    let reminder = card.schedule.reminder.map(|it| it.postponed(later.unwrap_or_default() + hours.unwrap_or_default()));
    schedules::put(change, new, Schedule::default(), Schedule { repeat: Some(repeat), reminder, ..Schedule::default() })
        .await
}

/// For an undo that gives a card its repeat again. A next card that has been worked on stays, and stops repeating.
pub(crate) async fn take_back(change: &mut Change<'_>, card: NoteId) -> Result<()> {
    let next = query!(
        r#"select n.id as "id: NoteId", n.schedule as "schedule!: Schedule"
           from (select number, ordinal from change_entries where subject_id = $2 and field = 'schedule' order by number desc limit 1) passed,
               lateral (select subject_id from change_entries e
                        where workspace_id = $1 and e.number = passed.number and e.ordinal > passed.ordinal and field = 'version'
                          and before = 'null' order by e.ordinal limit 1) made
               join notes n on n.id = subject_id
           where trashed_at is null and n.schedule->'repeat'->'rule' is not null"#,
        change.workspace(),
        card.as_str(),
    );
    let Some(next) = next.fetch_optional(change.db()).await? else { return Ok(()) };
    schedules::put(change, next.id, next.schedule.clone(), Schedule { repeat: None, ..next.schedule }).await
}

/// A start date, say, keeps its distance from the due date.
async fn postpone_dates(change: &mut Change<'_>, note: NoteId, except: PropertyId, days: i32) -> Result<()> {
    query!(
        "update property_values set date = date + $3::int, at = at + make_interval(days => $3)
         where note_id = $1 and property_id <> $2 and date + $3::int between '1000-01-01' and '9999-12-31'",
        note.as_str(),
        except.as_str(),
        days,
    )
    .execute(change.db())
    .await?;
    Ok(())
}
