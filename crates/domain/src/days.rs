//! Turns words such as `friday` and `this_week` into days.

use chrono::{Datelike, Months, NaiveDate, TimeDelta, Weekday};

use crate::{Days, Lower};

/// The periods that take no number or date.
pub const NAMED_PERIODS: [&str; 9] =
    ["today", "yesterday", "tomorrow", "this_week", "last_week", "next_week", "this_month", "last_month", "next_month"];

const MAX_DAYS: i64 = 36_600;

/// A day written as `2026-03-10`.
pub fn parse_day(text: &str) -> Option<NaiveDate> {
    NaiveDate::parse_from_str(text.trim(), "%Y-%m-%d").ok().filter(|day| (1000..=9999).contains(&day.year()))
}

/// One day: `2026-03-10`, `today`, `yesterday`, `tomorrow`, `in_N_days`, or a weekday, which is never today.
pub fn named_day(today: NaiveDate, text: &str) -> Option<NaiveDate> {
    let name = text.trim().lower().replace(' ', "_");
    let ahead = match (name.as_str(), name.parse::<Weekday>()) {
        ("today", _) => 0,
        ("yesterday", _) => -1,
        ("tomorrow", _) => 1,
        (_, Ok(weekday)) => i64::from(weekday.days_since(today.weekday().succ())) + 1,
        _ => match name.strip_prefix("in_") {
            Some(rest) => {
                let count = rest.strip_suffix("_days").or(rest.strip_suffix("_day"))?;
                count.parse::<i64>().ok().filter(|count| (0..=MAX_DAYS).contains(count))?
            }
            None => return parse_day(text),
        },
    };
    Some(today + TimeDelta::days(ahead))
}

/// The days that a period covers. `last_N_days` and `next_N_days` both include today.
pub fn named_days(today: NaiveDate, period: &str, week_start: Weekday) -> Option<Days> {
    let first_of_week = today.week(week_start).first_day();
    let first_of_month = today.with_day(1)?;
    let span = |from: NaiveDate, offset: i64, length: i64| {
        let first = from + TimeDelta::days(offset);
        Days { first: Some(first), last: Some(first + TimeDelta::days(length - 1)) }
    };
    let month = |first: NaiveDate| span(first, 0, first.num_days_in_month().into());
    let name = period.trim().lower().replace(' ', "_");
    let count = |prefix: &str| {
        let count: i64 = name.strip_prefix(prefix)?.strip_suffix("_days")?.parse().ok()?;
        (1..=MAX_DAYS).contains(&count).then_some(count)
    };
    match name.as_str() {
        "this_week" => Some(span(first_of_week, 0, 7)),
        "last_week" => Some(span(first_of_week, -7, 7)),
        "next_week" => Some(span(first_of_week, 7, 7)),
        "this_month" => Some(month(first_of_month)),
        "last_month" => Some(month(first_of_month - Months::new(1))),
        "next_month" => Some(month(first_of_month + Months::new(1))),
        _ => count("last_")
            .map(|count| span(today, 1 - count, count))
            .or_else(|| count("next_").map(|count| span(today, 0, count)))
            .or_else(|| day_range(today, period)),
    }
}

/// One day, or `A..B` with either end left out.
fn day_range(today: NaiveDate, period: &str) -> Option<Days> {
    let (first, last) = period.split_once("..").unwrap_or((period, period));
    let end = |text: &str| if text.trim().is_empty() { Some(None) } else { named_day(today, text).map(Some) };
    match (end(first)?, end(last)?) {
        (None, None) => None,
        (Some(first), Some(last)) if first > last => None,
        (first, last) => Some(Days { first, last }),
    }
}
