//! Turns words such as `this_week` into days and instants, from an explicit clock and time zone.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveTime, SecondsFormat, TimeDelta, Utc, Weekday};
pub use chrono_tz::Tz;

use crate::Days;

/// The periods that take no number or date.
pub const NAMED_PERIODS: [&str; 9] =
    ["today", "yesterday", "tomorrow", "this_week", "last_week", "next_week", "this_month", "last_month", "next_month"];

const MAX_DAYS: i64 = 36_600;

/// "Now", as one person experiences it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub now: DateTime<Utc>,
    pub zone: Tz,
}

/// From an instant up to, but not including, another. Either end may be open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub from: Option<DateTime<Utc>>,
    pub to: Option<DateTime<Utc>>,
}

/// An IANA zone, under its current or an older name.
pub fn parse_zone(name: &str) -> Option<Tz> {
    Tz::from_str_insensitive(name.trim()).ok()
}

/// A day written as `2026-03-10`.
pub fn parse_day(text: &str) -> Option<NaiveDate> {
    NaiveDate::parse_from_str(text.trim(), "%Y-%m-%d").ok().filter(|day| (1000..=9999).contains(&day.year()))
}

impl Clock {
    pub fn today(self) -> NaiveDate {
        self.now.with_timezone(&self.zone).date_naive()
    }

    /// One day: `2026-03-10`, `today`, `yesterday`, `tomorrow`, `in_N_days`, or a weekday, which is never today.
    pub fn day(self, text: &str) -> Option<NaiveDate> {
        let (today, name) = (self.today(), text.trim().to_lowercase().replace(' ', "_"));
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
    pub fn days(self, period: &str, week_start: Weekday) -> Option<Days> {
        let today = self.today();
        let first_of_week = today.week(week_start).first_day();
        let first_of_month = today.with_day(1)?;
        let span = |from: NaiveDate, offset: i64, length: i64| {
            let first = from + TimeDelta::days(offset);
            Days { first: Some(first), last: Some(first + TimeDelta::days(length - 1)) }
        };
        let month = |first: NaiveDate| span(first, 0, first.num_days_in_month().into());
        let name = period.trim().to_lowercase().replace(' ', "_");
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
                .or_else(|| self.day_range(period)),
        }
    }

    /// One day, or `A..B` with either end left out.
    fn day_range(self, period: &str) -> Option<Days> {
        let (first, last) = period.split_once("..").unwrap_or((period, period));
        let end = |text: &str| if text.trim().is_empty() { Some(None) } else { self.day(text).map(Some) };
        match (end(first)?, end(last)?) {
            (None, None) => None,
            (Some(first), Some(last)) if first > last => None,
            (first, last) => Some(Days { first, last }),
        }
    }

    /// The instants that fall on those days in this zone.
    pub fn interval(self, days: Days) -> Interval {
        Interval {
            from: days.first.map(|day| self.start_of(day)),
            to: days.last.and_then(|day| day.succ_opt()).map(|day| self.start_of(day)),
        }
    }

    /// RFC 3339, with this zone's offset.
    pub fn format(self, instant: DateTime<Utc>) -> String {
        instant.with_timezone(&self.zone).to_rfc3339_opts(SecondsFormat::Secs, true)
    }

    /// Some days have no midnight, and a few zones have skipped a whole day, so this looks for the first time that exists.
    fn start_of(self, day: NaiveDate) -> DateTime<Utc> {
        let midnight = day.and_time(NaiveTime::MIN);
        (0..=2 * 24 * 60)
            .find_map(|minutes| (midnight + TimeDelta::minutes(minutes)).and_local_timezone(self.zone).earliest())
            .map_or_else(|| midnight.and_utc(), |start| start.to_utc())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(now: &str, zone: &str) -> Clock {
        Clock { now: now.parse().unwrap(), zone: parse_zone(zone).unwrap() }
    }

    #[test]
    fn periods_resolve_to_local_days() {
        // It is still Saturday 28 February in Los Angeles.
        let clock = clock("2026-03-01T02:30:00Z", "America/Los_Angeles");
        let cases = [
            ("today", "2026-02-28..2026-02-28"),
            ("yesterday", "2026-02-27..2026-02-27"),
            ("tomorrow", "2026-03-01..2026-03-01"),
            ("This week", "2026-02-23..2026-03-01"),
            ("last_week", "2026-02-16..2026-02-22"),
            ("next_week", "2026-03-02..2026-03-08"),
            ("this_month", "2026-02-01..2026-02-28"),
            ("last_month", "2026-01-01..2026-01-31"),
            ("next_month", "2026-03-01..2026-03-31"),
            ("last_7_days", "2026-02-22..2026-02-28"),
            ("next_3_days", "2026-02-28..2026-03-02"),
            ("2026-03-10", "2026-03-10..2026-03-10"),
            ("2026-03-10..", "2026-03-10.."),
            ("..2026-03-10", "..2026-03-10"),
            ("Sunday", "2026-03-01..2026-03-01"),
            ("saturday", "2026-03-07..2026-03-07"),
            ("in_10_days", "2026-03-10..2026-03-10"),
            ("in 1 day", "2026-03-01..2026-03-01"),
            ("today..friday", "2026-02-28..2026-03-06"),
        ];
        for (period, expected) in cases {
            let days = clock.days(period, Weekday::Mon).unwrap();
            let end = |day: Option<NaiveDate>| day.map(|day| day.to_string()).unwrap_or_default();
            assert_eq!(format!("{}..{}", end(days.first), end(days.last)), expected, "{period}");
        }
    }

    #[test]
    fn nonsense_is_no_period() {
        let clock = clock("2026-03-01T02:30:00Z", "UTC");
        for period in ["", "..", "soon", "last_0_days", "next_99999999999_days", "2026-02-30", "2026-03-02..2026-03-01"]
        {
            assert_eq!(clock.days(period, Weekday::Mon), None, "{period}");
        }
    }

    #[test]
    fn a_day_with_two_midnights_starts_at_the_first() {
        let clock = clock("2026-11-01T12:00:00Z", "America/Havana");
        let interval = clock.interval(clock.days("today", Weekday::Mon).unwrap());
        assert_eq!(interval.to.unwrap() - interval.from.unwrap(), TimeDelta::hours(25));
    }
}
