//! How a board writes the dates and times of its cards.

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime};
use domain::{
    Tz,
    language::{Words, times},
};
use serde::Deserialize;

use crate::import::values::dates;

pub const MARKER: &str = "%% kanban:settings";
/// Moment.js's tokens, the longest first, each with chrono's.
const TOKENS: [(&str, &str); 10] = [
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%m"),
    ("DD", "%d"),
    ("D", "%d"),
    ("dddd", "%A"),
    ("ddd", "%a"),
];

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Settings {
    date_format: Option<String>,
    date_trigger: Option<String>,
    time_trigger: Option<String>,
}

impl Settings {
    /// They are JSON in a block of code at the board's end.
    pub fn of(board: &str) -> Self {
        let json = board.split_once(MARKER).and_then(|(_, rest)| rest.get(rest.find('{')?..=rest.rfind('}')?));
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    /// Where a line has a date, and how it is written.
    pub fn date_in<'a>(&self, line: &'a str) -> Option<(Range<usize>, &'a str)> {
        marked(line, self.date_trigger.as_deref().unwrap_or("@"))
    }

    pub fn time_in(&self, line: &str) -> Option<(Range<usize>, NaiveTime)> {
        let (place, written) = marked(line, self.time_trigger.as_deref().unwrap_or("@@"))?;
        let time = NaiveTime::parse_from_str(written, "%H:%M").ok();
        Some((place, time.or_else(|| Some(times::find(&Words::new(written))?.1))?))
    }

    /// The format may be set for the whole vault instead, where a board cannot show it.
    pub fn day(&self, written: &str, day_first: Option<bool>) -> Option<NaiveDate> {
        let format = self.date_format.as_deref().unwrap_or("YYYY-MM-DD");
        let day_first = self.date_format.as_ref().map(|it| it.find('D') < it.find('M')).or(day_first);
        let by_format = NaiveDate::parse_from_str(written, &for_chrono(format)).ok();
        by_format.and_then(|day| dates::certain_day(&day.to_string(), Tz::UTC)).or_else(|| match day_first {
            Some(day_first) => dates::day(written, day_first, Tz::UTC),
            None => dates::certain_day(written, Tz::UTC),
        })
    }
}

/// `@{…}`, or `@[[…]]` where dates link to daily notes.
fn marked<'a>(line: &'a str, trigger: &str) -> Option<(Range<usize>, &'a str)> {
    let starts = line.match_indices(trigger).filter(|(at, _)| *at == 0 || line[..*at].ends_with(char::is_whitespace));
    starts.map(|(at, _)| (at, &line[at + trigger.len()..])).find_map(|(at, rest)| {
        let inside = |(open, close)| rest.strip_prefix(open)?.split_once(close);
        let (inside, after) = [("{", "}"), ("[[", "]]")].into_iter().find_map(inside)?;
        Some((at..line.len() - after.len(), inside))
    })
}

fn for_chrono(mut format: &str) -> String {
    let mut converted = String::new();
    while let Some(first) = format.chars().next() {
        let token = TOKENS.iter().find(|(token, _)| format.starts_with(token));
        let (read, written) = token.copied().unwrap_or((&format[..first.len_utf8()], &format[..first.len_utf8()]));
        converted += if written == "%" { "%%" } else { written };
        format = &format[read.len()..];
    }
    converted
}
