//! Days and instants, from an explicit clock and time zone.

use chrono::{DateTime, NaiveDate, NaiveDateTime, SecondsFormat, TimeDelta, Utc, Weekday};
pub use chrono_tz::Tz;

use crate::{Days, named_day, named_days};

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

impl Clock {
    pub fn today(self) -> NaiveDate {
        self.now.with_timezone(&self.zone).date_naive()
    }

    pub fn day(self, text: &str) -> Option<NaiveDate> {
        named_day(self.today(), text)
    }

    pub fn days(self, period: &str, week_start: Weekday) -> Option<Days> {
        named_days(self.today(), period, week_start)
    }

    /// The instants that fall on those days in this zone.
    pub fn interval(self, days: Days) -> Interval {
        Interval {
            from: days.first.map(|day| self.instant(day.into())),
            to: days.last.and_then(|day| day.succ_opt()).map(|day| self.instant(day.into())),
        }
    }

    /// RFC 3339, with this zone's offset.
    pub fn format(self, instant: DateTime<Utc>) -> String {
        instant.with_timezone(&self.zone).to_rfc3339_opts(SecondsFormat::Secs, true)
    }

    /// The clocks skip some times, and a few zones have skipped a whole day, so this is the first time from then that exists.
    pub fn instant(self, local: NaiveDateTime) -> DateTime<Utc> {
        (0..=2 * 24 * 60)
            .find_map(|minutes| (local + TimeDelta::minutes(minutes)).and_local_timezone(self.zone).earliest())
            .map_or_else(|| local.and_utc(), |start| start.to_utc())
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
