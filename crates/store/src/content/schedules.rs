//! Repeats, reminders, the template flag and daily notes.

use chrono::NaiveDate;
use domain::{
    Error, Limited, NoteId, Problem, PropertyValue, Reminder, Repeat, Result, Schedule, ScheduleEdit, Tz, limits,
    parse_zone,
};

use crate::{
    change::Change,
    rows::{
        cards,
        new_notes::{self, NewNote},
        notes, property_values, schedules, trash,
    },
};

impl Change<'_> {
    /// A repeat counts from the card's due date, and moves that and its reminder to the first occurrence.
    /// A template leaves its board.
    pub async fn schedule_notes(&mut self, ids: &[NoteId], edit: &ScheduleEdit) -> Result<()> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        for &id in ids {
            let note = self.live_note(id).await?;
            let mut after = note.schedule.clone();
            match edit {
                ScheduleEdit::Repeat(Some(_)) if note.column.is_none() => return Err(Problem::OnlyCardsRepeat.into()),
                ScheduleEdit::Repeat(Some(repeat)) => self.start_repeat(id, repeat, &mut after).await?,
                ScheduleEdit::Remind(Some(reminder)) => {
                    Limited::Days.check(reminder.minutes as usize / (24 * 60), limits::REMINDER_DAYS)?;
                    let zone = parse_zone(&reminder.zone).unwrap_or(Tz::UTC).name().to_owned();
                    after.reminder = Some(Reminder { by: self.actor.user, zone, ..reminder.clone() });
                }
                _ => after.edit(edit),
            }
            if after.template && note.column.is_some() {
                notes::set_archived(self, &[id], false).await?;
                cards::put(self, vec![cards::Move::of(&note, None)]).await?;
            }
            schedules::put(self, id, note.schedule, after).await?;
        }
        Ok(())
    }

    async fn start_repeat(&mut self, id: NoteId, repeat: &Repeat, schedule: &mut Schedule) -> Result<()> {
        let (property, due) = schedules::due(self, id).await?;
        let start = due.as_ref().and_then(PropertyValue::day).unwrap_or(repeat.start);
        let (repeat, first) = Repeat { start, ..repeat.clone() }.checked(due.as_ref().and_then(PropertyValue::time))?;
        let later = due.and(first.day()).map(|first| first - start).unwrap_or_default();
        (schedule.repeat, schedule.reminder) = (Some(repeat), schedule.reminder.as_ref().map(|it| it.postponed(later)));
        property_values::put_many(self, property, vec![(id, Some(first))]).await
    }

    /// Makes the actor's note for a day, or takes it out of the trash, unless it is there already.
    pub async fn open_daily_note(&mut self, day: NaiveDate) -> Result<NoteId> {
        let id = NoteId::daily(self.actor.user, self.actor.workspace, day);
        match self.note(id).await {
            Ok(note) if note.trashed => {
                trash::restore(self, &[id]).await?;
                trash::leave_trashed_boards(self, &[id]).await?;
            }
            Err(Error::NotFound) => {
                new_notes::create(self, NewNote { id: Some(id), title: day.to_string(), ..NewNote::default() }).await?;
                schedules::put(self, id, Schedule::default(), Schedule { daily: Some(day), ..Schedule::default() })
                    .await?;
            }
            other => _ = other?,
        }
        Ok(id)
    }
}
