//! Dates as people and apps write them, in English, Portuguese and French.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Utc};
use domain::{PropertyValue, Tz, text};

const MONTHS: [&str; 12] = [
    "january janeiro janvier",
    "february fevereiro fevrier",
    "march marco mars",
    "april abril avril",
    "may maio mai",
    "june junho juin",
    "july julho juillet",
    "august agosto aout",
    "september setembro septembre",
    "october outubro octobre",
    "november novembro novembre",
    "december dezembro decembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday segunda terca quarta quinta sexta sabado \
domingo lundi mardi mercredi jeudi vendredi samedi dimanche";
const FILLERS: [&str; 8] = ["", "de", "of", "le", "at", "a", "as", "feira"];
const ORDINALS: [&str; 6] = ["st", "nd", "rd", "th", "er", "o"];
/// A year of two digits is in this century if it is below this, as in POSIX.
const PIVOT_YEAR: i32 = 69;
const LONGEST: usize = 80;

/// `day_first` is for dates that are all numbers, and end in their year. A time with an offset falls on a day of `zone`.
pub fn day(written: &str, day_first: bool, zone: Tz) -> Option<NaiveDate> {
    if written.len() > LONGEST {
        return None;
    }
    let zoned = written.parse::<DateTime<Utc>>().ok().map(|instant| instant.with_timezone(&zone).date_naive());
    zoned.or_else(|| local_day(&text::fold(written), day_first)).filter(|day| (1000..=9999).contains(&day.year()))
}

/// With its time of day, unless that is midnight. A time with an offset is moved to `zone`.
pub fn moment(written: &str, day_first: bool, zone: Tz) -> Option<PropertyValue> {
    let day = day(written, day_first, zone)?;
    let local = written.parse::<DateTime<Utc>>().ok().map(|instant| instant.with_timezone(&zone).naive_local());
    if !local.map_or_else(|| has_time(written), |local| local.time() != NaiveTime::MIN) {
        // Sidelong itself writes midnight so.
        return Some(
            PropertyValue::parse_date(written)
                .filter(|it| it.to_string() == written)
                .unwrap_or(PropertyValue::Date(day)),
        );
    }
    let local = local.or_else(|| on_the_clock(day, &written[time_start(written)?..].to_lowercase(), zone))?;
    Some(PropertyValue::dated(local.date(), local.time().with_second(0)?.with_nanosecond(0)))
}

/// `time` is such as "9:05 pm (gmt+2)".
fn on_the_clock(day: NaiveDate, time: &str, zone: Tz) -> Option<NaiveDateTime> {
    let (digits, rest) =
        time.split_at(time.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(time.len()));
    let mut parts = digits.split(':').map(str::parse::<u32>);
    let (hour, minute, rest) = (parts.next()?.ok()?, parts.next()?.ok()?, rest.replace('.', ""));
    let hour = match rest.split_whitespace().next() {
        Some("am") => hour % 12,
        Some("pm") => hour % 12 + 12,
        _ => hour,
    };
    let local = day.and_hms_opt(hour, minute, 0)?;
    let offset = match rest.find(['+', '-']) {
        Some(at) => {
            let (sign, amount) = (&rest[at..=at], rest[at + 1..].trim_end_matches(')').replace(':', ""));
            format!("{sign}{:0<4}", if amount.len() % 2 == 1 { format!("0{amount}") } else { amount }).parse().ok()?
        }
        None if rest.contains("utc") || rest.contains("gmt") => FixedOffset::east_opt(0)?,
        None => return Some(local),
    };
    Some(local.and_local_timezone::<FixedOffset>(offset).single()?.with_timezone(&zone).naive_local())
}

/// If it reads one way only.
pub fn certain_day(written: &str, zone: Tz) -> Option<NaiveDate> {
    match [false, true].map(|day_first| day(written, day_first, zone)) {
        [Some(one), Some(other)] if one != other => None,
        [one, other] => one.or(other),
    }
}

pub fn certain_moment(written: &str, zone: Tz) -> Option<PropertyValue> {
    certain_day(written, zone)?;
    moment(written, false, zone).or_else(|| moment(written, true, zone))
}

pub fn instant(written: &str, zone: Tz) -> Option<DateTime<Utc>> {
    let moment = certain_moment(written, zone)?;
    let exact = written.replacen(' ', "T", 1).parse::<NaiveDateTime>().ok().map(PropertyValue::At);
    written.parse().ok().or_else(|| instant_of(&exact.unwrap_or(moment), zone))
}

/// A day without a time begins at its noon, which is that day in most other zones too.
pub fn instant_of(moment: &PropertyValue, zone: Tz) -> Option<DateTime<Utc>> {
    let local = moment.day()?.and_time(moment.time().or(NaiveTime::from_hms_opt(12, 0, 0))?);
    Some(local.and_local_timezone(zone).earliest()?.to_utc())
}

/// The two ends of "May 2, 2026 → May 3, 2026". The second may be a time alone.
pub fn range(written: &str) -> Option<(String, String)> {
    let (first, last) = written.split_once('→').map(|(first, last)| (first.trim(), last.trim()))?;
    let day = time_start(first).filter(|_| time_start(last) == Some(0)).map_or("", |at| &first[..at]);
    let offset = last.find(" (").filter(|_| !first.ends_with(')')).map_or("", |at| &last[at..]);
    Some((format!("{first}{offset}"), format!("{day}{last}")))
}

/// Other than midnight.
fn has_time(written: &str) -> bool {
    time_start(written).is_some_and(|at| !written[at..].trim_start_matches('0').starts_with(":00"))
}

fn time_start(written: &str) -> Option<usize> {
    Some(written[..written.find(':')?].trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

fn local_day(folded: &str, day_first: bool) -> Option<NaiveDate> {
    let (date, time) = folded.split_at(time_start(folded).unwrap_or(folded.len()));
    let is_of_time = |word: &str| {
        matches!(word, "am" | "pm" | "utc" | "gmt" | "a.m." | "p.m.")
            || word.starts_with(['(', '+', '-'])
            || word.contains(':')
    };
    if time.split_whitespace().filter(|word| word.contains(':')).count() > 2 || !time.split_whitespace().all(is_of_time)
    {
        return None;
    }
    let date = date.strip_suffix('t').filter(|_| !time.is_empty()).unwrap_or(date).trim();
    let mut words: Vec<_> = date.split([' ', ',', '/', '-', '.', '@']).filter(|word| !FILLERS.contains(word)).collect();
    if words.len() == 4 && begins_one_of(words[0], WEEKDAYS) {
        words.remove(0);
    }
    let [a, b, c] = words[..] else { return None };
    let (year, month, day) = match (month(a), month(b)) {
        (Some(month), _) => (c, month, b),
        (_, Some(month)) if a.len() == 4 && a.parse::<u32>().is_ok() => (a, month, c),
        (_, Some(month)) => (c, month, a),
        // A list of numbers, or a version such as 1.2.24.
        _ if !date.contains(['/', '-', '.']) || (date.contains('.') && date.len() < 8) => return None,
        _ if a.len() == 4 => (a, b.parse().ok()?, c),
        _ if day_first => (c, b.parse().ok()?, a),
        _ => (c, a.parse().ok()?, b),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        (2, year) => year + if year < PIVOT_YEAR { 2000 } else { 1900 },
        _ => return None,
    };
    let day = ORDINALS.iter().find_map(|ending| day.strip_suffix(ending)).unwrap_or(day);
    NaiveDate::from_ymd_opt(year, month, day.parse().ok()?)
}

fn month(word: &str) -> Option<u32> {
    let mut fitting = (1..).zip(MONTHS).filter(|(_, names)| begins_one_of(word, names));
    fitting.next().filter(|_| fitting.next().is_none()).map(|(number, _)| number)
}

fn begins_one_of(word: &str, names: &str) -> bool {
    word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_day() {
        let spellings = "2026-03-21|2026/3/21|2026-03-21 18:30|2026-03-21T18:30|2026-03-20T23:30:00Z|21/03/2026|3/21/26 6:30 PM|\
            21.03.2026|21-Mar-26|March 21st, 2026 8:45 AM (GMT+1)|Sat, 21 Mar 2026|sábado, 21 de março de 2026|21 mars 2026 à 18:30";
        for written in spellings.split('|') {
            assert_eq!(certain_day(written, Tz::Europe__Paris), NaiveDate::from_ymd_opt(2026, 3, 21), "{written}");
        }
    }

    #[test]
    fn a_time_of_day_is_kept_and_moved_to_the_zone() {
        let spellings = "2026-03-21 18:30|2026-03-21T18:30:59|2026-03-21T17:30:00Z|2026-03-21T17:30:00+0000|3/21/26 6:30 p.m.|\
            @March 21, 2026 7:30 PM (GMT+2)|March 21, 2026 11:00 PM (GMT+5:30)|March 21, 2026 17:30 (UTC)";
        for written in spellings.split('|') {
            let read = certain_moment(written, Tz::Europe__Paris).map(|it| it.to_string());
            assert_eq!(read.as_deref(), Some("2026-03-21T18:30"), "{written}");
        }
    }

    #[test]
    fn midnight_elsewhere_is_a_time_of_day_here() {
        let read = |zone| certain_moment("2026-03-21T00:00:00Z", zone).unwrap().to_string();
        assert_eq!([Tz::America__New_York, Tz::UTC].map(read), ["2026-03-20T20:00", "2026-03-21"]);
    }

    #[test]
    fn what_reads_two_ways_or_says_more_is_no_certain_day() {
        let others = "03/04/2026|1.1.24|21, 3, 26|31/02/2026|March 2026|March 21, 2026 → March 22, 2026|2026-03-21 18:30 sharp|1 jui 2026";
        others.split('|').for_each(|written| assert_eq!(certain_day(written, Tz::UTC), None, "{written}"));
    }
}
