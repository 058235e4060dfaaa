//! When a repeat next occurs, and when a reminder is due. Rules run on the wall clock, so 09:00 stays 09:00 all year.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Utc};
use rrule::{RRule, Unvalidated};

use crate::{
    Clock, Limited, Problem, PropertyValue, Reminder, Repeat, Result, Tz, language::repeats::day_of_month, limits,
    parse_zone, text,
};

/// When a day without a time is due, for a reminder.
pub const MORNING: NaiveTime = NaiveTime::from_hms_opt(9, 0, 0).expect("it is a time");
const MOST_STEPS: usize = 100_000;

impl Repeat {
    /// Ready to store, with its first occurrence from its start on. `time` is the card's.
    pub fn checked(&self, time: Option<NaiveTime>) -> Result<(Self, PropertyValue)> {
        Limited::Text.check(self.rule.len(), limits::RULE)?;
        let rule = self.rule.trim().to_uppercase();
        let zone = parse_zone(&self.zone).unwrap_or(Tz::UTC).name().to_owned();
        let repeat =
            Self { rule: rule.trim_start_matches("RRULE:").trim_end_matches(';').to_owned(), zone, ..self.clone() };
        let first = repeat.occurrences(time).and_then(|mut all| all.next());
        first.map(|first| (repeat, first)).ok_or_else(|| Problem::BadRule(text::shorten(&self.rule, 80)).into())
    }

    /// What follows the occurrence `due` when that is finished at `now`: the next one to come, and its repeat.
    pub fn next(&self, due: Option<&PropertyValue>, now: DateTime<Utc>) -> Option<(Self, PropertyValue)> {
        let now = now.with_timezone(&parse_zone(&self.zone)?).naive_local();
        let time = due.and_then(PropertyValue::time);
        let (from, time) = match self.from_completion {
            true => {
                (Self { start: now.date(), ..self.clone() }, if self.is_hourly() { Some(now.time()) } else { time })
            }
            false => (self.clone(), time),
        };
        let passed = due.filter(|_| !self.from_completion).and_then(moment).map_or(now, |due| due.max(now));
        let passed = passed.max(due.and_then(|due| self.brought_forward_from(due)).unwrap_or(passed));
        let is_to_come = |it: &PropertyValue| match self.is_hourly() || self.part("BYHOUR").is_some() {
            true => moment(it) > Some(passed),
            false => it.day() > Some(passed.date()),
        };
        let (skipped, next) = from.occurrences(time)?.enumerate().find(|(_, it)| is_to_come(it))?;
        if from.short_month_day().is_some() && !self.from_completion {
            return Some((from, next));
        }
        let left = self.part("COUNT").and_then(|count| count.parse::<usize>().ok()).map(|count| count - skipped.max(1));
        let rule = match left {
            Some(0) => return None,
            Some(left) => self.with_part("COUNT", &left.to_string()),
            None => self.rule.clone(),
        };
        Some((Self { rule, start: next.day()?, ..from }, next))
    }

    /// The occurrence that a card stands for, if it was moved to less than one interval before that.
    fn brought_forward_from(&self, due: &PropertyValue) -> Option<NaiveDateTime> {
        let mut all = self.occurrences(due.time()).filter(|_| !self.from_completion)?;
        let (own, next) = (moment(&all.next()?)?, moment(&all.next()?)?);
        (own - moment(due)? < next - own).then_some(own)
    }

    /// The days from `first` to `last` on which it will occur after `due`.
    pub fn later_days(&self, due: &PropertyValue, (first, last): (NaiveDate, NaiveDate)) -> Vec<NaiveDate> {
        let own = due.day().max(self.brought_forward_from(due).map(|own| own.date()));
        let days = self.occurrences(due.time()).into_iter().flatten().filter_map(|it| it.day());
        let mut days: Vec<_> =
            days.take_while(|day| *day <= last).filter(|day| *day >= first && Some(*day) > own).collect();
        days.dedup();
        days
    }

    /// `None` if the rule is none.
    fn occurrences(&self, time: Option<NaiveTime>) -> Option<impl Iterator<Item = PropertyValue> + use<>> {
        let mut rule = match self.part("UNTIL") {
            Some(until) if until.len() == 8 => self.with_part("UNTIL", &format!("{until}T235959Z")),
            Some(until) => self.with_part("UNTIL", &format!("{}Z", until.trim_end_matches('Z'))),
            None => self.rule.clone(),
        };
        // The standard would pass over each month that lacks the day.
        if let Some(day) = self.short_month_day() {
            let month = (self.part("FREQ") == Some("YEARLY")).then(|| format!(";BYMONTH={}", self.start.month()));
            rule = format!("{rule};{}{}", day_of_month(day), month.unwrap_or_default());
        }
        let start = rrule::Tz::UTC.from_utc_datetime(&self.start.and_time(time.unwrap_or_default()));
        let is_plain = rule.is_ascii() && !rule.contains([':', '\n']) && self.part("INTERVAL") != Some("0");
        let set = rule.parse::<RRule<Unvalidated>>().ok().filter(|_| is_plain)?.build(start).ok()?.limit();
        let has_time = time.is_some() || self.is_hourly() || self.part("BYHOUR").is_some();
        let all = set.into_iter().take(MOST_STEPS).map(|it| it.naive_utc()).take_while(|it| it.year() <= 9999);
        Some(all.map(move |it| PropertyValue::dated(it.date(), has_time.then(|| it.time()))))
    }

    /// The day of the month, if the rule takes it from its start and some months lack it.
    fn short_month_day(&self) -> Option<u32> {
        let is_by_start = matches!(self.part("FREQ"), Some("MONTHLY" | "YEARLY")) && !self.rule.contains("BY");
        Some(self.start.day()).filter(|day| is_by_start && *day > 28)
    }

    fn is_hourly(&self) -> bool {
        matches!(self.part("FREQ"), Some("HOURLY" | "MINUTELY" | "SECONDLY"))
    }

    fn part(&self, name: &str) -> Option<&str> {
        self.rule.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='))
    }

    fn with_part(&self, name: &str, value: &str) -> String {
        self.rule.replace(&format!("{name}={}", self.part(name).unwrap_or_default()), &format!("{name}={value}"))
    }
}

fn moment(value: &PropertyValue) -> Option<NaiveDateTime> {
    Some(value.day()?.and_time(value.time().unwrap_or_default()))
}

impl Reminder {
    /// `None` if it waits for a due date that the note lacks.
    pub fn instant(&self, due: Option<&PropertyValue>) -> Option<DateTime<Utc>> {
        self.at.or_else(|| {
            let local = due?.day()?.and_time(due?.time().unwrap_or(MORNING));
            Some(self.clock()?.instant(local.checked_sub_signed(TimeDelta::minutes(self.minutes.into()))?))
        })
    }

    /// For an occurrence that is this much later, on the wall clock.
    pub fn postponed(&self, by: TimeDelta) -> Self {
        let later = |at: DateTime<Utc>| {
            let clock = self.clock()?;
            Some(clock.instant(at.with_timezone(&clock.zone).naive_local().checked_add_signed(by)?))
        };
        Self { at: self.at.map(|at| later(at).unwrap_or(at)), ..self.clone() }
    }

    fn clock(&self) -> Option<Clock> {
        Some(Clock { now: DateTime::UNIX_EPOCH, zone: parse_zone(&self.zone)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repeat(rule: &str, zone: &str, start: &str) -> Repeat {
        Repeat { rule: rule.into(), zone: zone.into(), start: start[..10].parse().unwrap(), from_completion: false }
    }

    /// The due dates that follow, as the card is finished at each of these instants.
    fn follow(mut repeat: Repeat, due: &str, finished: &[&str]) -> Vec<String> {
        let mut due = PropertyValue::parse_date(due).unwrap();
        let next = |now: &&str| {
            (repeat, due) = repeat.next(Some(&due), now.parse().unwrap())?;
            Some(due.to_string())
        };
        finished.iter().map_while(next).collect()
    }

    #[test]
    fn a_time_stays_through_both_changes_of_the_clocks() {
        for (days, next) in [(["03-27", "03-28"], ["03-28", "03-29"]), (["10-30", "10-31"], ["10-31", "11-01"])] {
            let (due, finished) = (format!("2027-{}T09:00", days[0]), days.map(|day| format!("2027-{day}T10:00:00Z")));
            let found = follow(repeat("FREQ=DAILY", "Europe/Berlin", &due), &due, &[&finished[0], &finished[1]]);
            assert_eq!(found, next.map(|day| format!("2027-{day}T09:00")));
        }
    }

    #[test]
    fn the_day_of_finishing_is_the_zones() {
        let rule = |rule| repeat(rule, "America/Los_Angeles", "2027-01-08");
        let late_on_friday = ["2027-01-09T07:30:00Z"];
        assert_eq!(follow(rule("FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"), "2027-01-08", &late_on_friday), ["2027-01-11"]);
        assert_eq!(follow(rule("FREQ=DAILY"), "2027-01-08", &late_on_friday), ["2027-01-09"]);
    }

    #[test]
    fn no_month_is_skipped() {
        let early = ["2027-01-01T00:00:00Z"; 4];
        let monthly = follow(repeat("FREQ=MONTHLY", "UTC", "2027-01-31"), "2027-01-31", &early);
        assert_eq!(monthly, ["2027-02-28", "2027-03-31", "2027-04-30", "2027-05-31"]);
        let yearly = follow(repeat("FREQ=YEARLY", "UTC", "2028-02-29"), "2028-02-29", &early);
        assert_eq!(yearly, ["2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"]);
    }

    #[test]
    fn a_late_card_is_followed_by_the_next_to_come_or_counts_from_today() {
        let (weekly, late) = (repeat("FREQ=WEEKLY", "UTC", "2027-01-04"), ["2027-01-27T12:00:00Z"]);
        assert_eq!(follow(weekly.clone(), "2027-01-04", &late), ["2027-02-01"]);
        assert_eq!(follow(Repeat { from_completion: true, ..weekly }, "2027-01-04", &late), ["2027-02-03"]);
    }

    #[test]
    fn a_card_that_was_brought_forward_still_stands_for_its_occurrence() {
        assert_eq!(
            follow(repeat("FREQ=WEEKLY", "UTC", "2027-01-09"), "2027-01-06", &["2027-01-06T12:00:00Z"]),
            ["2027-01-16"]
        );
    }

    #[test]
    fn a_rule_ends_with_its_count_or_its_date() {
        for rule in ["FREQ=DAILY;COUNT=3", "FREQ=DAILY;UNTIL=20270106"] {
            let found = follow(repeat(rule, "UTC", "2027-01-04"), "2027-01-04", &["2027-01-01T00:00:00Z"; 5]);
            assert_eq!(found, ["2027-01-05", "2027-01-06"], "{rule}");
        }
    }

    #[test]
    fn an_impossible_rule_is_refused_by_name() {
        for rule in [
            "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",
            "FREQ=OFTEN",
            "weekly",
            "FREQ=DAILY;INTERVAL=0",
            "FREQ=DAILY;UNTIL=19990101",
        ] {
            assert_eq!(repeat(rule, "UTC", "2027-01-04").checked(None), Err(Problem::BadRule(rule.into()).into()));
        }
    }
}
