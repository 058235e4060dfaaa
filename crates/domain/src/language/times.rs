//! Times of day in words: "3pm", "at 15:30", "às 9h", "à midi".

use chrono::NaiveTime;

use super::{Cue, Span, Words, numbers::number_at};

const AT: Cue = "at, as, ao, a, a las, vers, by, ate as";
const NOON: Cue = "noon, midday, meio dia, midi";
const MORNING: Cue = "am, a m, in the morning, da manha, du matin";
const LATER: Cue = "pm, p m, in the afternoon, in the evening, at night, da tarde, da noite, du soir, de l apres midi";
const HOURS: Cue = "o clock, oclock, horas, heures, h";

/// The first one, with the word that leads to it.
pub fn find(words: &Words) -> Option<(Span, NaiveTime)> {
    (0..words.len()).find_map(|at| {
        let lead = words.before(at, AT);
        let (end, time) = range_at(words, at).or_else(|| time_at(words, at, lead.is_some()))?;
        Some((lead.map_or(at, |lead| lead.start)..end, time))
    })
}

/// The start of "3-4pm".
fn range_at(words: &Words, at: usize) -> Option<(usize, NaiveTime)> {
    let hour = words.get(at).parse::<u32>().ok().filter(|hour| (1..=12).contains(hour) && words.gap(at + 1) == "-")?;
    let (end, until) = time_at(words, at + 1, false)?;
    let starts = [hour % 12 + 12, hour % 12].map(|hour| NaiveTime::from_hms_opt(hour, 0, 0));
    Some((end, starts.into_iter().flatten().find(|start| *start < until)?))
}

fn time_at(words: &Words, at: usize, is_led: bool) -> Option<(usize, NaiveTime)> {
    if let Some(noon) = words.at(at, NOON) {
        return Some((noon.end, NaiveTime::from_hms_opt(12, 0, 0)?));
    }
    let (mut end, mut hour, mut minute, mut unit) = match digits(words.get(at)) {
        Some((hour, unit)) => (at + 1, hour, None, unit),
        None => number_at(words, at).map(|(end, hour)| (end, hour, None, ""))?,
    };
    if let Some(minutes) = unit.strip_prefix('h').filter(|minutes| minutes.len() == 2) {
        (minute, unit) = (Some(minutes.parse().ok()?), "h");
    } else if words.gap(end) == ":" && unit.is_empty() {
        let (minutes, rest) = digits(words.get(end)).filter(|(_, rest)| words.get(end).len() == rest.len() + 2)?;
        (end, minute, unit) = (end + 1, Some(minutes), rest);
    }
    let mut follows =
        |cue| words.at(end, cue).filter(|_| unit.is_empty() || unit == "h").map(|it| end = it.end).is_some();
    let is_in_hours = follows(HOURS) || unit == "h";
    let (is_early, is_late) = (follows(MORNING) || unit == "am", follows(LATER) || unit == "pm");
    if is_early || is_late {
        hour = Some(hour).filter(|hour| (1..=12).contains(hour))? % 12 + if is_late { 12 } else { 0 };
    } else if !["", "h"].contains(&unit) || !(minute.is_some() || (is_in_hours && (is_led || hour > 6))) {
        // "2h" on its own is how long something takes.
        return None;
    } else if (1..=5).contains(&hour) && !is_in_hours && words.get(at).len() == 1 {
        // Those who mean the night write 03:30.
        hour += 12;
    }
    Some((end, NaiveTime::from_hms_opt(hour, minute.unwrap_or_default(), 0)?))
}

/// A word's first one or two digits, and the rest of it.
fn digits(word: &str) -> Option<(u32, &str)> {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((word[..word.len() - rest.len()].parse().ok().filter(|_| word.len() - rest.len() <= 2)?, rest))
}
