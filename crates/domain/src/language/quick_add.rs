//! Reads a new card's line, such as "Ship billing page friday 3pm @me #frontend p1 every 2 weeks".

use std::ops::Range;

use chrono::{Months, NaiveDate, NaiveTime};

use super::{
    Cue, Span, Words,
    dates::{Calendar, When},
    repeats, times,
};
use crate::{Lower, Member, UserId, mentions};

const LEADS: Cue = "on, due, due on, for, starting, from, na, no, em, para, pra, pour, a partir de, a partir du";
/// Of the periods that are longer than a day, those that people give as a due date. They count only at the end.
const AIMS: Cue = "next week, next month, weekend, week end, end, last day, fim, final, fds, proxim*, que vem, q vem, fin, prochain*, pro";

/// These say what time it is more often than when something is due. They count only beside a time of day.
const PARTS_OF_DAY: Cue =
    "tonight, this morning, this afternoon, this evening, esta noite, ce soir, ce matin, cet apres midi";

const UNTIL: Cue = "until, till, through, ate, jusqu a, jusqu au";
/// After a date, these show that its numbers were no date.
const MODALS: Cue = "be, have, not, need";

pub struct QuickAdd<'a> {
    pub calendar: Calendar,
    pub fold: fn(&str) -> String,
    pub me: UserId,
    pub members: &'a [Member],
    /// Only a card can repeat.
    pub is_card: bool,
    /// The words that the person wants to keep in the title.
    pub plain: &'a [String],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Day(NaiveDate),
    Time(NaiveTime),
    /// A rule, and whether it counts from completion.
    Repeat(String, bool),
    Tag(String),
    Assignee(UserId),
    /// From one, which is the highest.
    Priority(usize),
}

type Marks = Vec<(Range<usize>, Meaning)>;

impl QuickAdd<'_> {
    /// The title, and what was taken out of it, each as it was written. A line that would be left empty is all title.
    pub fn read(&self, line: &str) -> (String, Vec<(String, Meaning)>) {
        let (mut words, mut marks) = (Words::folded_with(line, self.fold), self.signs(line));
        let links =
            Vec::from_iter(line.match_indices("[[").filter_map(|(at, _)| Some(at..at + line[at..].find("]]")?)));
        let quoted = words.quoted().map(|span| words.bytes(span));
        marks.retain(|(bytes, _)| !links.iter().chain(&quoted).any(|literal| literal.contains(&(bytes.end - 1))));
        let literal = tokens(line)
            .filter(|token| line[token.clone()].contains(['@', '#', '_', '`']) || line[token.clone()].contains("://"));
        literal.chain(links).chain(marks.iter().map(|mark| mark.0.clone())).for_each(|bytes| words.take_bytes(bytes));
        words.quoted().into_iter().for_each(|span| words.take(span));
        self.timing(&mut words, &mut marks);

        marks.retain(|(bytes, _)| !self.plain.iter().any(|plain| *plain == line[bytes.clone()]));
        marks.sort_by_key(|(bytes, _)| bytes.start);
        let mut title = line.to_owned();
        marks.iter().rev().for_each(|(bytes, _)| title.replace_range(bytes.clone(), ""));
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",");
        match title.trim_matches([' ', ',', ':', '-']) {
            title if title.is_empty() || marks.is_empty() => (line.to_owned(), Vec::new()),
            title => (title.to_owned(), marks.into_iter().map(|(bytes, it)| (line[bytes].to_owned(), it)).collect()),
        }
    }

    /// Tags, assignees and a priority.
    fn signs(&self, line: &str) -> Marks {
        let named = mentions(line, self.members).into_iter();
        let named = named
            .filter_map(|(bytes, who)| if let [one] = who[..] { Some((bytes, Meaning::Assignee(one))) } else { None });
        let mut marks: Marks = named.collect();
        for token in tokens(line) {
            let word = line[token.clone()].trim_end_matches([',', '.', ';', '!']);
            let meaning = match (word.lower().as_str(), word.strip_prefix('#')) {
                _ if marks.iter().any(|(bytes, _)| bytes.contains(&token.start)) => continue,
                ("@me" | "@eu" | "@mim" | "@moi", _) => Meaning::Assignee(self.me),
                (level @ ("p1" | "p2" | "p3" | "p4"), _) => Meaning::Priority(usize::from(level.as_bytes()[1] - b'0')),
                (_, Some(tag)) if tag.starts_with(char::is_alphabetic) => Meaning::Tag(tag.to_owned()),
                _ => continue,
            };
            marks.push((token.start..token.start + word.len(), meaning));
        }
        marks
    }

    fn timing(&self, words: &mut Words, marks: &mut Marks) {
        let mut take = |words: &mut Words, span: Span, meaning| {
            marks.push((words.bytes(span.clone()), meaning));
            words.take(span);
        };
        let time = times::find(words);
        time.iter().for_each(|(span, _)| words.take(span.clone()));
        let repeat = repeats::find(words).map(|(span, rule, from_completion)| {
            let last = self.calendar.find(words).into_iter().find(|when| {
                let lead = words.before(when.span.start, UNTIL).or_else(|| words.at(when.span.start, UNTIL));
                lead.is_some_and(|lead| lead.start == span.end)
            });
            match last {
                Some(When { span: until, day, .. }) => (
                    span.start..until.end,
                    format!("{rule};UNTIL={}", day.to_string().replace('-', "")),
                    from_completion,
                ),
                None => (span, rule, from_completion),
            }
        });
        match repeat.clone() {
            Some((span, rule, from_completion)) if self.is_card => {
                take(words, span, Meaning::Repeat(rule, from_completion))
            }
            other => other.into_iter().for_each(|(span, ..)| words.take(span)),
        }
        let is_plain = |when: &When| self.plain.iter().any(|plain| plain.ends_with(words.written(when.span.clone())));
        let day = self.calendar.find(words).into_iter().rfind(|when| {
            let is_vague = time.is_none() && words.only(when.span.clone()).has(PARTS_OF_DAY);
            // "Monday meeting, every Monday" has its day in its title.
            let is_name = repeat.is_some() && when.span.start == 0;
            self.is_due_date(words, when) && !is_plain(when) && !is_vague && !is_name
        });
        if let Some(When { span, day, .. }) = day.clone() {
            // A day of a month that has passed is next year's, unless its year is given.
            let has_year = span.clone().any(|at| words.get(at).len() == 4 && words.get(at).parse::<u32>().is_ok());
            let day = if day < self.calendar.today && !has_year { day + Months::new(12) } else { day };
            take(
                words,
                words.before(span.start, LEADS).map_or(span.start, |lead| lead.start)..span.end,
                Meaning::Day(day),
            );
        }
        // On its own, only a time in digits at the end is meant as today's.
        let is_meant = |span: &Span| {
            let is_last = words.left().all(|(at, _)| at < span.end);
            day.is_some() || repeat.is_some() || (is_last && words.written(span.clone()).contains(char::is_numeric))
        };
        if let Some((span, time)) = time.filter(|(span, _)| is_meant(span)) {
            take(words, span, Meaning::Time(time));
        }
    }

    fn is_due_date(&self, words: &Words, When { span, days, day }: &When) -> bool {
        let is_one_day = days.last.is_some() && days.first.is_none_or(|first| Some(first) == days.last);
        let is_written = words.written(span.clone()).contains(char::is_numeric);
        // "Friday's notes" and "v1.2/3" are names.
        let is_part_of_name =
            words.gap(span.end).starts_with(['\'', '’', '/']) || [".", "-"].contains(&words.gap(span.start));
        // "1/2 kg", "Marco 2 files" and "3 may be".
        let stands_apart = words.before(span.start, LEADS).is_some() || words.get(span.end).is_empty();
        let is_doubtful = (span.len() == 2 && words.gap(span.start + 1) == "/")
            || words.written(span.clone()).lower().starts_with("marco ")
            || (is_written && words.at(span.end, MODALS).is_some());
        (stands_apart || !is_doubtful)
            && (is_one_day || (words.only(span.clone()).has(AIMS) && words.left().all(|(at, _)| at < span.end)))
            && (*day >= self.calendar.today || is_written)
            && days.last.is_some()
            && !is_part_of_name
    }
}

/// The stretches between spaces.
fn tokens(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.split_whitespace().map(|token| {
        let start = token.as_ptr().addr() - line.as_ptr().addr();
        start..start + token.len()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On Tuesday 10 March 2026.
    fn read(line: &str, plain: &[String]) -> (String, Vec<(String, Meaning)>) {
        let calendar =
            Calendar { today: "2026-03-10".parse().unwrap(), week_start: chrono::Weekday::Mon, month_first: false };
        let me = "aaaaaaaaaa".parse().unwrap();
        QuickAdd { calendar, fold: crate::text::fold, me, members: &[], is_card: true, plain }.read(line)
    }

    fn outline(line: &str) -> String {
        let (title, marks) = read(line, &[]);
        let marks = marks.into_iter().map(|(_, meaning)| match meaning {
            Meaning::Day(day) => day.to_string()[5..].to_owned(),
            Meaning::Time(time) => time.to_string()[..5].to_owned(),
            Meaning::Repeat(rule, is_later) => rule[5..].to_owned() + if is_later { "!" } else { "" },
            Meaning::Tag(tag) => format!("#{tag}"),
            Meaning::Assignee(_) => "me".to_owned(),
            Meaning::Priority(level) => format!("p{level}"),
        });
        Vec::from_iter([title].into_iter().chain(marks)).join("|")
    }

    #[test]
    fn a_line_is_read_in_three_languages() {
        let cases = [
            (
                "Ship billing page friday 3pm @me #frontend p1 every 2 weeks",
                "Ship billing page|03-13|15:00|me|#frontend|p1|WEEKLY;INTERVAL=2",
            ),
            ("Dentist on 5 April at 9:30am", "Dentist|04-05|09:30"),
            ("Call back 14:00", "Call back|14:00"),
            ("Bins every second Tuesday", "Bins|WEEKLY;INTERVAL=2;BYDAY=TU"),
            ("Board meeting every 2nd tuesday of the month", "Board meeting|MONTHLY;BYDAY=2TU"),
            ("Gym every mon, wed and fri at 7 pm", "Gym|WEEKLY;BYDAY=MO,WE,FR|19:00"),
            ("Water plants every 3 days after completion", "Water plants|DAILY;INTERVAL=3!"),
            ("Payroll every last day of the month", "Payroll|MONTHLY;BYMONTHDAY=-1"),
            ("Internet on the 15th of every month", "Internet|MONTHLY;BYMONTHDAY=15"),
            ("Back up weekly", "Back up|WEEKLY"),
            ("Pagar aluguel todo dia 30", "Pagar aluguel|MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1"),
            ("Ligar amanhã às 15h30 @eu", "Ligar|03-11|15:30|me"),
            ("Reunião todas as segundas às 9h", "Reunião|WEEKLY;BYDAY=MO|09:00"),
            ("Devis vendredi à midi #client", "Devis|03-13|12:00|#client"),
            ("Point tous les jours ouvrés à 9h15", "Point|WEEKLY;BYDAY=MO,TU,WE,TH,FR|09:15"),
            ("Pills every day until friday", "Pills|DAILY;UNTIL=20260313"),
            ("Dentist tomorrow at 3:30", "Dentist|03-11|15:30"),
            ("Meeting tomorrow 3-4pm", "Meeting|03-11|15:00"),
            ("Brunch tomorrow 11-1pm", "Brunch|03-11|11:00"),
            ("Hike every weekend", "Hike|WEEKLY;BYDAY=SA"),
            ("Rent every month on the 1st", "Rent|MONTHLY;BYMONTHDAY=1"),
            ("Rapport la semaine prochaine", "Rapport|03-16"),
        ];
        cases.iter().for_each(|(line, expected)| assert_eq!(outline(line), *expected));
    }

    #[test]
    fn what_only_looks_like_a_detail_stays_in_the_title() {
        let lines = [
            "Weekly review",
            "Read Friday's notes",
            "Fix #123 in C#",
            "Watch \"Friday night\"",
            "See [[Monday plan]]",
            "tomorrow",
            "Notes of last week",
            "Plan the month",
            "Workshop 2h",
            "Read 3:16 aloud",
            "Open https://example.com/5/3",
            "Dentist 30 February",
            "Mail monday@example.com",
            "Check every item",
            "Plan the weekend trip",
            "Film for tonight",
            "Watch \"the p1 #bug story\" again",
            "See [[Plan p1 notes]]",
            "Buy 1/2 kg flour",
            "Set up 24/7 support",
            "Email Marco 2 files",
            "Review 3 may be late",
        ];
        lines.iter().for_each(|line| assert_eq!(outline(line), *line));
        assert_eq!(read("Gifts 20 February", &[]).1[0].1, Meaning::Day("2027-02-20".parse().unwrap()));
        assert_eq!(read("Black friday sale p2", &["friday".into()]).0, "Black friday sale");
    }
}
