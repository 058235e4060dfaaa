//! Dates in words. A small model cannot count weekdays, so it only ever copies these.

use chrono::{Datelike, Months, NaiveDate, TimeDelta, Weekday};

use super::{
    Cue, Language, Span, Words,
    lengths::{Length, UNITS, length_at},
    numbers::{number_at, ordinal_at},
};
use crate::{Days, named_days};

pub(super) const WEEKDAYS: [Cue; 7] = [
    "monday, mon, segunda feira, segunda, seg, lundi",
    "tuesday, tues, tue, terca feira, terca, mardi",
    "wednesday, weds, wed, quarta feira, quarta, mercredi",
    "thursday, thurs, thur, thu, quinta feira, quinta, jeudi",
    "friday, fri, sexta feira, sexta, vendredi",
    "saturday, sat, sabado, sab, samedi",
    "sunday, domingo, dimanche",
];
const MONTHS: [Cue; 12] = [
    "january, jan, janeiro, janvier",
    "february, feb, fevereiro, fev, fevrier",
    "march, mar, marco, mars",
    "april, apr, abril, abr, avril, avr",
    "may, maio, mai",
    "june, jun, junho, juin",
    "july, jul, julho, juillet",
    "august, aug, agosto, aout",
    "september, sept, sep, setembro, septembre",
    "october, oct, outubro, octobre",
    "november, nov, novembro, novembre",
    "december, dec, dezembro, decembre",
];
/// Each with the period of the tools that it stands for.
const PERIODS: [(Cue, &str); 11] = [
    ("day after tomorrow, depois de amanha, apres demain", "in_2_days"),
    ("tomorrow, tomorow, tommorow, tommorrow, tmrw, tmr, tmw, amanha, demain", "tomorrow"),
    ("yesterday, last night, ontem, hier", "yesterday"),
    (
        "today, tonight, tonite, this morning, this afternoon, this evening, end of day, end of the day, eod, hoje, hj, esta noite, aujourd hui, aujourdhui, auj, ajd, ce soir, ce matin, cet apres midi, cet aprem",
        "today",
    ),
    (
        "next week, next wk, nxt week, the coming week, semana que vem, semana q vem, proxima semana, semaine prochaine, semaine pro",
        "next_week",
    ),
    ("last week, past week, semana passada, ultima semana, semaine derniere, semaine passee", "last_week"),
    (
        "this week, this wk, the week, esta semana, essa semana, nesta semana, nessa semana, desta semana, dessa semana, da semana, cette semaine, de la semaine",
        "this_week",
    ),
    ("next month, mes que vem, mes q vem, proximo mes, mois prochain", "next_month"),
    ("last month, mes passado, mois dernier", "last_month"),
    (
        "this month, the month, este mes, esse mes, neste mes, nesse mes, deste mes, desse mes, ce mois ci, ce mois, du mois",
        "this_month",
    ),
    ("recently, lately, recentemente, ultimamente, recemment", "last_7_days"),
];
const AND_THE_NEXT: Cue = "or next, and next, or the next, and the next, ou na proxima, e na proxima, ou no proximo, e no proximo, \
ou la prochaine, et la prochaine, ou le prochain, et le prochain";
const WEEKEND: Cue = "weekend, week end, fim de semana, final de semana, fds";
const END_OF: Cue = "end of the, end of, last day of the, last day of, fim de, fim do, fim da, fim, final de, final do, final da, final, ultimo dia de, ultimo dia do, ultimo dia, \
fin de la, fin de, fin du, fin d, fin, dernier jour de, dernier jour du";
const BY: Cue = "by, until, till, til, through, no later than, ate, d ici, jusqu a, jusqu au, au plus tard";
const BEFORE: Cue = "before, antes de, antes do, antes da, avant";
const AFTER: Cue = "after, depois de, depois do, depois da, apos, apres";
const SINCE: Cue = "since, desde, depuis";
const ARTICLES: Cue =
    "the, this, this coming, coming, next, o, a, dia, o dia, proxim*, nest*, ness*, est*, ess*, le, la, ce, l";

#[derive(Clone, Copy)]
pub struct Calendar {
    pub today: NaiveDate,
    pub week_start: Weekday,
    /// Whether 3/4 is in March, if the text is in English.
    pub month_first: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct When {
    pub span: Span,
    /// As a filter, with any "by", "before" or "after".
    pub days: Days,
    /// As a value. A week comes to its first working day, or to its last if it has begun.
    pub day: NaiveDate,
}

impl Calendar {
    #[cfg(feature = "server")]
    pub fn of(clock: crate::Clock, week_start: Weekday) -> Self {
        Self { today: clock.today(), week_start, month_first: clock.zone.name().starts_with("America/") }
    }

    fn days(self, period: &str) -> Option<Days> {
        named_days(self.today, period, self.week_start)
    }

    pub fn find(self, words: &Words) -> Vec<When> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < words.len() {
            let when = self.at(words, at).map(|when| related(words, when));
            at = when.as_ref().map_or(at + 1, |when| when.span.end);
            found.extend(when);
        }
        found
    }

    fn at(self, words: &Words, at: usize) -> Option<When> {
        (self.end_of(words, at).or_else(|| self.written(words, at)).or_else(|| self.weekday(words, at)))
            .or_else(|| self.counted(words, at))
            .or_else(|| self.period(words, at))
            .or_else(|| self.day_of_month(words, at))
    }

    fn period(self, words: &Words, at: usize) -> Option<When> {
        if let Some(span) = words.at(at, WEEKEND) {
            let saturday = self.today.week(Weekday::Mon).first_day() + TimeDelta::days(5);
            return Some(When { span, days: between(saturday, saturday.succ_opt()?), day: saturday.max(self.today) });
        }
        let (span, name) = PERIODS.iter().find_map(|(cue, name)| Some((words.at(at, cue)?, name)))?;
        // "De la semaine prochaine" is not this week.
        if name.starts_with("this")
            && words.at(span.end, "prochain*, pro, dernier*, passe*, passad*, que vem, q vem").is_some()
        {
            return None;
        }
        let days = self.days(name)?;
        let (first, last) = (days.first?, days.last?);
        let day = match *name {
            "this_week" => friday_of(first).max(self.today),
            "next_week" => first.iter_days().find(|day| day.weekday() == Weekday::Mon)?,
            "this_month" => last,
            _ => first,
        };
        // "This week or next".
        if let (Some(unit), Some(more)) = (name.strip_prefix("this"), words.at(span.end, AND_THE_NEXT))
            && self.at(words, more.end - 1).is_none()
            && weekday_at(words, more.end).is_none()
        {
            let last = self.days(&format!("next{unit}"))?.last?;
            return Some(When { span: at..more.end, days: between(first, last), day });
        }
        // "Next week on Friday".
        let after = words.at(span.end, "on, na, no, le").map_or(span.end, |link| link.end);
        match weekday_at(words, after).filter(|_| name.ends_with("week")) {
            Some((end, weekday)) => Some(on(at..end, first.iter_days().find(|day| day.weekday() == weekday)?)),
            None => Some(When { span, days, day }),
        }
    }

    fn end_of(self, words: &Words, at: usize) -> Option<When> {
        let rest = words.at(at, END_OF).filter(|_| words.at(at, WEEKEND).is_none())?.end;
        let (end, days) = match (self.period(words, rest), month_at(words, rest)) {
            (Some(period), _) => (period.span.end, period.days),
            (_, Some(month)) => (rest + 1, self.month(month)?),
            _ if words.at(rest, UNITS[1].0).is_some() => (rest + 1, self.days("this_week")?),
            _ => (words.at(rest, UNITS[3].0)?.end, self.days("this_month")?),
        };
        let (first, last) = (days.first?, days.last?);
        let day = if (last - first).num_days() == 6 { friday_of(first).max(self.today) } else { last };
        Some(When { span: at..end, days, day })
    }

    fn weekday(self, words: &Words, at: usize) -> Option<When> {
        let (mut end, weekday) = weekday_at(words, at)?;
        // "Friday the 13th".
        let dated = words.at(end, "the, dia, le").map_or(end, |link| link.end);
        let by_number = || {
            let (end, number) = ordinal_at(words, dated)?;
            Some(on(dated..end, self.next_with_day(number)?)).filter(|when| when.day.weekday() == weekday)
        };
        if let Some(when) = self.written(words, dated).or_else(by_number) {
            return Some(When { span: at..when.span.end, ..when });
        }
        let week = words.at(end, "of, da, de, de la").map_or(end, |link| link.end);
        let from = if let Some(period) = self.period(words, week).filter(|period| period.days.first != period.days.last)
        {
            end = period.span.end;
            period.days.first?
        } else if words.before(at, "last").is_some() || words.at(end, "passad*, dernier").is_some() {
            self.today - TimeDelta::days(7)
        } else {
            self.today.succ_opt()?
        };
        let end = words.at(end, "que vem, q vem, prochain, passad*, dernier").map_or(end, |which| which.end);
        Some(on(at..end, from.iter_days().find(|day| day.weekday() == weekday)?))
    }

    /// "In three days", "the next 2 weeks", "two days ago".
    fn counted(self, words: &Words, at: usize) -> Option<When> {
        let today = self.today;
        if let Some(lead) = words.at(at, "in, daqui a, daqui, em, dentro de, dans") {
            let (end, length) = length_at(words, lead.end)?;
            return Some(on(at..end, length.from(today, false)?));
        }
        if let Some(lead) =
            words.at(at, "next, coming, within, proximos, proximas, d ici, sous, last, past, ultimos, ultimas")
        {
            let (end, length) = length_at(words, lead.end)?;
            let other = length.from(today, words.at(at, "last, past, ultim*").is_some())?;
            return Some(When { span: at..end, days: between(today.min(other), today.max(other)), day: other });
        }
        if let (Some((next, count)), Some(_)) =
            (number_at(words, at), words.at(at + 1, "prochains jours, derniers jours"))
        {
            let other = Length::Days(count).from(today, words.get(next) == "derniers")?;
            return Some(When { span: at..next + 2, days: between(today.min(other), today.max(other)), day: other });
        }
        let (end, length) = length_at(words, at)?;
        let tail = words.at(end, "from now, from today, ago, atras")?;
        Some(on(at..tail.end, length.from(today, tail.len() == 1)?))
    }

    /// With its month: "5 December", "March twenty two", "15/3", "2026-03-15", or a month alone after "in".
    fn written(self, words: &Words, at: usize) -> Option<When> {
        let digits = |at: usize| words.get(at).parse::<u32>().ok();
        let year_at = |at: usize| digits(at).filter(|year| (1900..2200).contains(year));
        if let (Some(year), "-", "-") = (year_at(at), words.gap(at + 1), words.gap(at + 2)) {
            return Some(on(at..at + 3, NaiveDate::from_ymd_opt(year as i32, digits(at + 1)?, digits(at + 2)?)?));
        }
        let (end, day, month) = if let (Some(first), "/", Some(second)) =
            (digits(at), words.gap(at + 1), digits(at + 1))
        {
            let is_american = self.month_first && Language::of(words) == Language::English;
            if second > 12 || (is_american && first <= 12) { (at + 2, second, first) } else { (at + 2, first, second) }
        } else if let Some(month) = month_at(words, at) {
            let number = words.at(at + 1, "the").map_or(at + 1, |link| link.end);
            let Some((end, day)) = ordinal_at(words, number) else {
                let days = self
                    .month(month)
                    .filter(|_| words.before(at, "in, during, for, em, en, celles de, ceux de").is_some())?;
                return Some(When { span: at..at + 1, days, day: days.first?.max(self.today) });
            };
            (end, day, month)
        } else {
            let (next, day) = ordinal_at(words, at)?;
            let next = words.at(next, "of, de").map_or(next, |link| link.end);
            (next + 1, day, month_at(words, next)?)
        };
        let year = words.at(end, "de").map_or(end, |link| link.end);
        if let Some(number) = year_at(year) {
            return Some(on(at..year + 1, NaiveDate::from_ymd_opt(number as i32, month, day)?));
        }
        // A day of the last two months is meant as past.
        let earliest = self.today - Months::new(2);
        let mut years =
            (earliest.year()..=earliest.year() + 4).filter_map(|year| NaiveDate::from_ymd_opt(year, month, day));
        Some(on(at..end, years.find(|day| *day >= earliest)?))
    }

    /// "The 25th", "dia 25", "le 25".
    fn day_of_month(self, words: &Words, at: usize) -> Option<When> {
        let (end, number) = ordinal_at(words, at)?;
        let word = words.get(end - 1);
        let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| word.ends_with(ending))
            && words.at(end, "one, card, task, item, floor, time").is_none();
        let is_date = match words.before(at, "the, dia, le, au").map(|lead| words.get(lead.start)) {
            Some("the") => {
                is_ordinal
                    && words
                        .before(at - 1, "on, by, for, to, until, till, til, due, before, after, is, it, now")
                        .is_some()
            }
            Some(_) => {
                word.starts_with(|c: char| c.is_ascii_digit())
                    && !words.gap(end).starts_with(':')
                    && words.at(end, "km, m, kg, h, euros, ans, min*").is_none()
            }
            None => false,
        };
        Some(on(at..end, self.next_with_day(number)?)).filter(|_| is_date)
    }

    fn next_with_day(self, number: u32) -> Option<NaiveDate> {
        self.today.iter_days().take(93).find(|day| day.day() == number)
    }

    fn month(self, month: u32) -> Option<Days> {
        let today = self.today;
        let first = NaiveDate::from_ymd_opt(today.year() + i32::from(month + 2 < today.month()), month, 1)?;
        Some(between(first, (first + Months::new(1)).pred_opt()?))
    }
}

/// Takes in the words before a date that say how it is meant.
fn related(words: &Words, When { span, days, day }: When) -> When {
    let mut start = span.start;
    while let Some(article) = words.before(start, ARTICLES) {
        start = article.start;
    }
    let lead = |cue| words.before(start, cue).or_else(|| words.before(span.start, cue));
    let (lead, days) = if let Some(lead) = lead(BY) {
        (lead.start, Days { first: None, ..days })
    } else if let Some(lead) = lead(BEFORE) {
        let is_an_end = words.at(span.start, END_OF).is_some();
        (
            lead.start,
            Days {
                first: None,
                last: if is_an_end { days.last } else { days.first.and_then(|first| first.pred_opt()) },
            },
        )
    } else if let Some(lead) = lead(AFTER) {
        (lead.start, Days { first: days.last.and_then(|last| last.succ_opt()), last: None })
    } else if let Some(lead) = lead(SINCE) {
        (lead.start, Days { last: None, ..days })
    } else {
        (start, days)
    };
    When { span: lead..span.end, days, day }
}

fn on(span: Span, day: NaiveDate) -> When {
    When { span, days: between(day, day), day }
}

fn between(first: NaiveDate, last: NaiveDate) -> Days {
    Days { first: Some(first), last: Some(last) }
}

fn friday_of(week: NaiveDate) -> NaiveDate {
    week + TimeDelta::days(Weekday::Fri.days_since(week.weekday()).into())
}

fn weekday_at(words: &Words, at: usize) -> Option<(usize, Weekday)> {
    // "Mon" is French for "my", and "segunda via" a copy.
    let is_other = (words.at(at, "mon, sat").is_some()
        && words.before(at, "on, by, to, for, til, till, until, due, next, this").is_none())
        || words.at(at, "segunda via, segunda vez, segunda etapa, segunda parcela").is_some();
    let (span, number) = WEEKDAYS.iter().zip(0..).find_map(|(cue, number)| Some((words.at(at, cue)?, number)))?;
    Some((span.end, Weekday::try_from(number).ok()?)).filter(|_| !is_other)
}

fn month_at(words: &Words, at: usize) -> Option<u32> {
    MONTHS.iter().zip(1..).find_map(|(cue, number)| words.at(at, cue).map(|_| number))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On Tuesday 10 March 2026.
    fn find(text: &str) -> Vec<When> {
        let clock = crate::Clock { now: "2026-03-10T12:00:00Z".parse().unwrap(), zone: crate::Tz::Europe__Lisbon };
        Calendar::of(clock, Weekday::Mon).find(&Words::new(text))
    }

    #[test]
    fn words_come_to_the_right_day() {
        let cases = [
            ("03-11", "tomorrow|amanhã às 10|demain matin|on wed"),
            (
                "03-12",
                "the day after tomorrow|depois de amanha|après-demain|in two days|daqui a 2 dias|dans deux jours",
            ),
            ("03-13", "by Friday|sexta-feira|vendredi prochain|end of the week|Friday the 13th|13/3|3/13"),
            ("03-14", "this weekend|no fim de semana|samedi"),
            ("03-16", "next week|na segunda|la semaine prochaine|due mon"),
            ("03-17", "tuesday|in a week|a week from now"),
            (
                "03-20",
                "friday next week|next week on friday|sexta da semana que vem|end of next week|le 20|vendredi 20",
            ),
            ("03-22", "march twenty two|the 22nd of March|dia 22|on the 22nd|2026-03-22|22 de março de 2026"),
            ("03-31", "end of the month|the last day of this month|até o fim do mês|fin mars|fin du mois"),
            ("04-01", "next month|le 1er avril|April first|dia 1º"),
            ("12-05", "It's due on December 5."),
        ];
        for (day, texts) in cases {
            for text in texts.split('|') {
                let found: Vec<_> = find(text).iter().map(|when| when.day.to_string()).collect();
                assert_eq!(found, [format!("2026-{day}")], "{text}");
            }
        }
    }

    #[test]
    fn other_numbers_and_namesakes_are_no_dates() {
        for text in
            ["mon devis", "you may go", "move the first one", "a segunda via", "bay 3 at 10:30", "31/31", "30 February"]
        {
            assert_eq!(find(text), [], "{text}");
        }
    }

    #[test]
    fn a_word_before_a_date_opens_one_end() {
        let ends =
            |text| find(text).first().map(|when| [when.days.first, when.days.last].map(|day| day.map(|day| day.day())));
        assert_eq!(ends("by friday"), Some([None, Some(13)]));
        assert_eq!(ends("avant vendredi"), Some([None, Some(12)]));
        assert_eq!(ends("after this week"), Some([Some(16), None]));
        assert_eq!(ends("this week or next"), Some([Some(9), Some(22)]));
        assert_eq!(ends("in the next 3 days"), Some([Some(10), Some(13)]));
    }
}
