//! A new card's time of day, repeat and reminder.

use chrono::NaiveTime;
use domain::{
    Clock, PropertyValue,
    language::{repeats, times},
};

use super::changes::Change;
use crate::language::{Cue, Span, Words};

pub const REMIND: Cue = "remind me, reminder, me lembr*, lembre me, lembra me, lembrete, o lembrete, le rappel, rappelle moi, rappelez moi, me rappeler, un rappel";

#[derive(Default)]
pub struct Timing {
    pub repeat: Option<String>,
    pub from_completion: bool,
    /// A local time.
    pub remind: Option<String>,
    time: Option<NaiveTime>,
    is_reminder: bool,
}

impl Timing {
    /// A time is taken only for a repeat or a reminder. Otherwise it is a part of the title.
    pub fn take(words: &mut Words, quoted: Option<Span>) -> Self {
        let (mut free, is_reminder) = (words.clone(), words.has(REMIND));
        quoted.into_iter().for_each(|span| free.take(span));
        let (time, repeat) = (times::find(&free), repeats::find(&free));
        let time = time.filter(|_| is_reminder || repeat.is_some());
        time.iter().map(|it| &it.0).chain(repeat.iter().map(|it| &it.0)).for_each(|span| words.take(span.clone()));
        let from_completion = repeat.as_ref().is_some_and(|it| it.2);
        Self { repeat: repeat.map(|it| it.1), from_completion, remind: None, time: time.map(|it| it.1), is_reminder }
    }

    /// A time without a day gets the next day on which it is still to come.
    pub fn settled(self, values: &mut Vec<Change>, clock: Clock) -> Self {
        let Some(time) = self.time else { return self };
        let is_to_come = |day: &chrono::NaiveDate| clock.instant(day.and_time(time)) > clock.now;
        let given = values.iter().find_map(|value| if let Change::Due(day) = value { *day } else { None });
        let day = given
            .or_else(|| clock.today().iter_days().find(is_to_come).inspect(|day| values.push(Change::Due(Some(*day)))));
        let remind = day
            .filter(|day| self.is_reminder && is_to_come(day))
            .map(|day| PropertyValue::dated(day, self.time).to_string());
        Self { remind, ..self }
    }

    /// The value of a due date that has a time.
    pub fn due(&self, value: &Change) -> Option<String> {
        let Change::Due(Some(day)) = value else { return None };
        Some(PropertyValue::dated(*day, Some(self.time?)).to_string())
    }
}
