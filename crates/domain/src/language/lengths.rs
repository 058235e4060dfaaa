//! Lengths of time, in words.

use chrono::{Months, NaiveDate, TimeDelta};

use super::{Cue, Span, Words, numbers::number_at};

pub(super) const UNITS: [(Cue, Length); 4] = [
    ("day, days, dia, dias, jour, jours", Length::Days(1)),
    ("week, weeks, semana, semanas, semaine, semaines", Length::Days(7)),
    ("fortnight, quinzena, quinzaine", Length::Days(14)),
    ("month, months, mes, meses, mois", Length::Months(1)),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Days(u32),
    Months(u32),
}

impl Length {
    pub fn from(self, day: NaiveDate, backwards: bool) -> Option<NaiveDate> {
        match (self, backwards) {
            (Self::Days(days), _) => {
                day.checked_add_signed(TimeDelta::days(i64::from(days) * if backwards { -1 } else { 1 }))
            }
            (Self::Months(months), false) => day.checked_add_months(Months::new(months)),
            (Self::Months(months), true) => day.checked_sub_months(Months::new(months)),
        }
    }
}

/// "Two days", "a week".
pub fn length(words: &Words) -> Option<(Span, Length)> {
    (0..words.len()).find_map(|at| length_at(words, at).map(|(end, length)| (at..end, length)))
}

pub(super) fn length_at(words: &Words, at: usize) -> Option<(usize, Length)> {
    let (next, count) = number_at(words, at).or_else(|| Some((words.at(at, "a, an, another")?.end, 1)))?;
    let next = words.at(next, "more, extra").map_or(next, |more| more.end);
    UNITS.iter().find_map(|(cue, unit)| {
        let length = match *unit {
            Length::Days(days) => Length::Days(days * count),
            Length::Months(_) => Length::Months(count),
        };
        Some((words.at(next, cue)?.end, length))
    })
}
