//! The notes that a calendar shows.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use domain::{
    Days, Property, Result, limits,
    replica::{Answer, Group},
};

use crate::{
    change::Actor,
    db::Store,
    read::{Comparison, NoteFilter, PropertyTest, notes::Page},
};

impl Store {
    /// Of the notes that pass: those on these days, and the latest without a date. Each group is a day, with the cards that
    /// will repeat on it. `total` counts the notes on these days.
    pub async fn answer_calendar(
        &self,
        actor: &Actor,
        filter: &NoteFilter,
        property: Option<&Property>,
        (first, last): (NaiveDate, NaiveDate),
    ) -> Result<Answer> {
        let passing = async |test: Option<(Comparison, bool)>, repeating, most| {
            let mut filter = NoteFilter { repeating, ..filter.clone() };
            let test = property.zip(test).map(|(it, (comparison, negated))| PropertyTest {
                property: it.id,
                comparison,
                negated,
            });
            filter.properties.extend(test);
            let (mut ids, total) = self.table_ids(actor, &filter, Page::latest(0)).await?;
            ids.truncate(most);
            Ok::<_, domain::Error>((ids, total))
        };
        let (mut ids, _) = passing(Some((Comparison::IsSet, true)), false, limits::UNDATED).await?;
        let Some(property) = property else { return Ok(Answer { ids, ..Answer::default() }) };
        let days = Comparison::Within(Days { first: Some(first), last: Some(last) });
        let (dated, total) = passing(Some((days, false)), false, limits::CALENDAR).await?;
        ids.extend(dated);

        let mut later = BTreeMap::<_, Vec<_>>::new();
        if property.is_due_date() {
            let (repeating, _) = passing(None, true, limits::AGENDA).await?;
            for row in self.note_rows(actor, &repeating).await? {
                let days = Option::zip(row.schedule.repeat.as_ref(), row.value(property.id));
                let days = days.map(|(repeat, due)| repeat.later_days(due, (first, last))).unwrap_or_default();
                ids.extend((!days.is_empty() && !ids.contains(&row.id)).then_some(row.id));
                days.into_iter().for_each(|day| later.entry(day).or_default().push(row.id));
            }
        }
        let groups = later.into_iter().map(|(day, ids)| Group { key: vec![day.to_string()], ids, ..Group::default() });
        Ok(Answer { ids, total, groups: groups.collect(), ..Answer::default() })
    }
}
