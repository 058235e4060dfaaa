//! Sorts the cards of every board into the sections of Today.

use chrono::{Days, NaiveDate};
use domain::{Lower, NoteSummary, PropertyValue, UserId, due_among, names_work_under_way, replica::Workspace};

#[derive(Clone, Default, PartialEq)]
pub struct Agenda {
    pub overdue: Vec<NoteSummary>,
    pub today: Vec<NoteSummary>,
    pub under_way: Vec<NoteSummary>,
    pub coming: Vec<NoteSummary>,
    /// In the past seven days.
    pub finished: Vec<NoteSummary>,
    /// Due in the past seven days, and not finished by then.
    pub slipped: Vec<NoteSummary>,
}

impl Agenda {
    /// Each section has `me`'s cards first, then those of nobody. `day_of` gives the reader's day at an instant.
    pub fn of(
        workspace: &Workspace,
        today: NaiveDate,
        me: UserId,
        day_of: fn(chrono::DateTime<chrono::Utc>) -> NaiveDate,
    ) -> Self {
        let rows = workspace.notes.values().filter(|row| !row.trashed && row.place.is_some());
        let mut cards: Vec<_> = rows.map(|row| workspace.summary(row)).collect();
        cards.sort_by_cached_key(|card| {
            let due = due_among(&card.properties).map(|due| (due.day(), due.time().is_none(), due.time()));
            (!card.concerns(me), card.assignees().next().is_none(), due.is_none(), due, card.title.lower(), card.id)
        });
        let (mut agenda, week_ago) = (Self::default(), today - Days::new(7));
        for note in cards {
            let is_of_template = |owner| workspace.notes.get(&owner).is_some_and(|row| row.schedule.template);
            let Some(card) = note.card.as_ref().filter(|card| !card.board.id.note().is_some_and(is_of_template)) else {
                continue;
            };
            let (due, ended) = (
                due_among(&note.properties).and_then(PropertyValue::day),
                card.finished.then(|| day_of(card.moved_at)),
            );
            if due.is_some_and(|due| due >= week_ago && due < ended.unwrap_or(today))
                && (card.finished || !note.archived)
            {
                agenda.slipped.push(note.clone());
            }
            let section = match due {
                _ if ended.is_some_and(|day| day > week_ago) => &mut agenda.finished,
                _ if card.finished || note.archived => continue,
                Some(day) if day < today => &mut agenda.overdue,
                Some(day) if day == today => &mut agenda.today,
                _ if names_work_under_way(&card.column_name) => &mut agenda.under_way,
                Some(day) if day <= today + Days::new(7) => &mut agenda.coming,
                _ => continue,
            };
            section.push(note);
        }
        agenda
    }

    pub fn pending(&self) -> impl Iterator<Item = &NoteSummary> {
        [&self.overdue, &self.today, &self.under_way, &self.coming].into_iter().flatten()
    }
}
