//! Repeats in words, as RFC 5545 rules: "every 2 weeks", "toda segunda", "tous les mois".

use super::{
    Cue, Span, Words,
    dates::WEEKDAYS,
    numbers::{number_at, ordinal_at},
};

const EVERY: Cue = "every, each, todo, toda, todos os, todas as, a cada, cada, chaque, tous les, toutes les";
const UNITS: [(Cue, &str); 5] = [
    ("hour, hours, hora, horas, heure, heures", "HOURLY"),
    ("day, days, dia, dias, jour, jours, morning, evening, night, manha, noite, matin, matins, soir, soirs", "DAILY"),
    ("week, weeks, semana, semanas, semaine, semaines", "WEEKLY"),
    ("month, months, mes, meses, mois", "MONTHLY"),
    ("year, years, ano, anos, an, ans, annee, annees", "YEARLY"),
];
/// These count only at the end, since a "weekly review" is a title.
const ADVERBS: [(Cue, &str); 4] = [
    ("daily, diariamente, quotidiennement", "DAILY"),
    ("weekly, semanalmente", "WEEKLY"),
    ("monthly, mensalmente, mensuellement", "MONTHLY"),
    ("yearly, annually, anualmente, annuellement", "YEARLY"),
];
const WORKDAYS: Cue = "weekday, weekdays, workday, work day, working day, dia util, dias uteis, jour ouvre, jours ouvres, jour de semaine, jours de semaine";
const LAST: Cue = "last, ultimo, ultima, dernier, derniers";
const OF_THE_MONTH: Cue = "of the month, of each month, of every month, do mes, de cada mes, du mois";
const ONCE_DONE: Cue =
    "after completion, from completion, once done, apos concluir, apos a conclusao, apres achevement, une fois termine";
const CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// The first one: its words, its rule, and whether it counts from completion.
pub fn find(words: &Words) -> Option<(Span, String, bool)> {
    (0..words.len()).find_map(|at| {
        let adverb = ADVERBS.iter().find(|(cue, _)| at > 0 && words.at(at, cue).is_some());
        let adverb = adverb
            .filter(|_| words.left().all(|(other, _)| other <= at))
            .map(|(_, unit)| (at + 1, format!("FREQ={unit}")));
        // "On the 15th of every month".
        let monthly = || {
            let start = words.at(at, "on the, the, no dia, dia, le")?.end;
            let (end, day) = ordinal_at(words, start)?;
            Some((
                words.at(end, "of every month, of each month, de cada mes, de chaque mois")?.end,
                format!("FREQ=MONTHLY;{}", day_of_month(day)),
            ))
        };
        let (end, rule) = adverb.or_else(monthly).or_else(|| rule_at(words, words.at(at, EVERY)?.end))?;
        let once_done = words.at(end, ONCE_DONE);
        Some((at..once_done.as_ref().map_or(end, |it| it.end), rule, once_done.is_some()))
    })
}

fn rule_at(words: &Words, at: usize) -> Option<(usize, String)> {
    if let Some(span) = words.at(at, WORKDAYS) {
        return Some((span.end, "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR".to_owned()));
    }
    if let Some(span) = words.at(at, "weekend, week end, fim de semana, fins de semana, week ends") {
        return Some((span.end, "FREQ=WEEKLY;BYDAY=SA".to_owned()));
    }
    if let Some(monthly) = in_the_month(words, at) {
        return Some(monthly);
    }
    let other = words.at(at, "other").map(|span| (span.end, 2));
    let (next, interval) = other.or_else(|| number_at(words, at)).or_else(|| ordinal_at(words, at)).unwrap_or((at, 1));
    let every = |unit| match interval {
        0 | 1 => format!("FREQ={unit}"),
        _ => format!("FREQ={unit};INTERVAL={interval}"),
    };
    let on = |at| weekdays(words, at).map(|(end, days)| (end, format!("{};BYDAY={days}", every("WEEKLY"))));
    match UNITS.iter().find_map(|(cue, unit)| Some((words.at(next, cue)?.end, *unit))) {
        Some((end, "WEEKLY")) => {
            on(words.at(end, "on, na, nas, as, le").map_or(end, |it| it.end)).or(Some((end, every("WEEKLY"))))
        }
        Some((end, "MONTHLY"))
            if let Some((end, day)) = words.at(end, "on the, no dia, le").and_then(|it| ordinal_at(words, it.end))
                && weekdays(words, end).is_none() =>
        {
            Some((end, format!("{};{}", every("MONTHLY"), day_of_month(day))))
        }
        Some((end, unit)) => Some((end, every(unit))),
        None => on(next),
    }
}

/// "Last day", "first Monday of the month", "15th", "dia 15".
fn in_the_month(words: &Words, at: usize) -> Option<(usize, String)> {
    let monthly = |end, part: String| {
        Some((words.at(end, OF_THE_MONTH).map_or(end, |it| it.end), format!("FREQ=MONTHLY;{part}")))
    };
    if let Some((end, day)) = words.at(at, "dia").and_then(|it| ordinal_at(words, it.end)) {
        return monthly(end, day_of_month(day));
    }
    let last = words.at(at, LAST).map(|span| (span.end, -1));
    let (next, place) = last.or_else(|| ordinal_at(words, at).map(|(end, number)| (end, number as i32)))?;
    match (weekdays(words, next), words.at(next, "day, dia, jour")) {
        // On its own, "every second Tuesday" is every other one.
        (Some((end, day)), _)
            if place <= 5 && day.len() == 2 && (place != 2 || words.at(end, OF_THE_MONTH).is_some()) =>
        {
            monthly(end, format!("BYDAY={place}{day}"))
        }
        (None, Some(day)) if place < 0 => monthly(day.end, "BYMONTHDAY=-1".to_owned()),
        (None, None) if place > 0 && UNITS.iter().all(|(cue, _)| words.at(next, cue).is_none()) => {
            let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| words.get(at).ends_with(ending));
            let is_day =
                words.at(next, OF_THE_MONTH).is_some() || (is_ordinal && words.get(at).starts_with(char::is_numeric));
            monthly(next, day_of_month(place as u32)).filter(|_| is_day)
        }
        _ => None,
    }
}

/// A month that is too short for it has it on its last day.
pub(crate) fn day_of_month(day: u32) -> String {
    match day {
        ..=28 => format!("BYMONTHDAY={day}"),
        _ => format!("BYMONTHDAY={};BYSETPOS=-1", Vec::from_iter((28..=day).map(|it| it.to_string())).join(",")),
    }
}

/// "Monday, Wednesday and Friday", as `MO,WE,FR`.
fn weekdays(words: &Words, at: usize) -> Option<(usize, String)> {
    let one = |at: usize| {
        let is_plural = |cue: Cue| cue.split(", ").any(|day| words.get(at).strip_suffix('s') == Some(day));
        let end = |cue| words.at(at, cue).map(|it| it.end).or_else(|| is_plural(cue).then_some(at + 1));
        WEEKDAYS.into_iter().zip(CODES).find_map(|(cue, code)| Some((end(cue)?, code)))
    };
    let (mut end, first) = one(at)?;
    let mut days = vec![first];
    while let Some((next, day)) = one(words.at(end, "and, e, et").map_or(end, |link| link.end)) {
        days.push(day);
        end = next;
    }
    Some((end, days.join(",")))
}
