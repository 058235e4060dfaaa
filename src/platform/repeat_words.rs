//! A repeat's rule in words.

use chrono::NaiveDate;

use super::names::day_label;

const CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// "Every 2 weeks, on Monday". A part that has no words is shown as it is written.
pub fn repeat_words(rule: &str, from_completion: bool) -> String {
    let parts: Vec<_> = rule.split(';').filter_map(|part| part.split_once('=')).collect();
    let part = |wanted| parts.iter().find(|(name, _)| *name == wanted).map(|(_, value)| *value);
    let count = part("INTERVAL").unwrap_or("1");
    let every = match part("FREQ") {
        Some("HOURLY") => text!(repeat.hours, count),
        Some("DAILY") => text!(repeat.days, count),
        Some("WEEKLY") => text!(repeat.weeks, count),
        Some("MONTHLY") => text!(repeat.months, count),
        Some("YEARLY") => text!(repeat.years, count),
        _ => return rule.to_owned(),
    };
    let is_month_end = part("BYSETPOS") == Some("-1") && part("BYMONTHDAY").is_some_and(|days| days.starts_with("28,"));
    let each = |list: &str, words: fn(&str) -> Option<String>| {
        Some(list.split(',').map(words).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let details = parts
        .iter()
        .filter(|(name, _)| !(["FREQ", "INTERVAL", "WKST"].contains(name) || (is_month_end && *name == "BYSETPOS")));
    let details = details.map(|&(name, value)| {
        let words = match (name, value) {
            ("BYDAY", "MO,TU,WE,TH,FR") => Some(text!(repeat.weekdays)),
            ("BYDAY", _) => each(value, weekday).map(|days| text!(repeat.on, days)),
            ("BYMONTHDAY", "-1") => Some(text!(repeat.last_day)),
            ("BYMONTHDAY", _) if is_month_end => value.rsplit(',').next().map(|days| text!(repeat.on_day, days)),
            ("BYMONTHDAY", _) => Some(text!(repeat.on_day, days = value.replace(',', ", "))),
            ("BYMONTH", _) => each(value, month).map(|months| text!(repeat.in_months, months)),
            ("COUNT", count) => Some(text!(repeat.times, count)),
            ("UNTIL", _) => until(value).map(|day| text!(repeat.until, day = day_label(day, true))),
            _ => None,
        };
        words.unwrap_or_else(|| format!("{name}={value}"))
    });
    Vec::from_iter([every].into_iter().chain(details).chain(from_completion.then(|| text!(repeat.once_done))))
        .join(", ")
}

/// From `TU`, `2TU` or `-1TU`.
fn weekday(code: &str) -> Option<String> {
    let (place, code) = code.split_at_checked(code.len().checked_sub(2)?)?;
    let day = text!(calendar.weekdays).split(' ').nth(CODES.iter().position(|known| *known == code)?)?.to_owned();
    match place.trim_start_matches('+') {
        "" => Some(day),
        "-1" => Some(text!(repeat.last, day)),
        number => number.parse::<u8>().ok().map(|number| text!(repeat.nth, number, day)),
    }
}

fn month(number: &str) -> Option<String> {
    Some(text!(calendar.months).split(' ').nth(number.parse::<usize>().ok()?.checked_sub(1)?)?.to_owned())
}

fn until(value: &str) -> Option<NaiveDate> {
    let number: u32 = value.get(..8)?.parse().ok()?;
    NaiveDate::from_ymd_opt((number / 10_000) as i32, number / 100 % 100, number % 100)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_is_said_in_words() {
        let cases = [
            ("FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR", "Every 2 weeks, on Monday, Friday"),
            ("FREQ=MONTHLY;BYDAY=-1FR;COUNT=3", "Every month, on the last Friday, 3 times"),
            ("FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1", "Every month, on day 30"),
            ("FREQ=YEARLY;BYMONTH=3;BYWEEKNO=10;UNTIL=20300401", "Every year, in March, BYWEEKNO=10, until 1 Apr 2030"),
        ];
        cases.iter().for_each(|(rule, words)| assert_eq!(super::repeat_words(rule, false), *words));
    }
}
