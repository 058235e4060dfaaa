//! Marks what a search matched, and picks the stretch of a text that best shows why it was found.

use std::{collections::HashSet, ops::Range};

use domain::{Hit, Marked, text};

use super::{stems::Stems, words};

const CHARS: usize = 200;
const LEAD_CHARS: usize = 40;
const MOST_MATCHES: usize = 500;
/// A match that is further into a text than this many bytes is not looked for.
const FURTHEST: usize = 1 << 20;

pub struct Marker<'a> {
    /// Marked as it stands, where none of the words match.
    query: &'a str,
    wanted: &'a HashSet<String>,
    stems: Stems,
}

impl<'a> Marker<'a> {
    pub fn new(query: &'a str, wanted: &'a HashSet<String>) -> Self {
        Self { query: query.trim(), wanted, stems: Stems::default() }
    }

    /// The snippet is from the values if only those match.
    pub fn hit(&mut self, title: &str, body: &str, values: &[String]) -> Hit {
        let (body, values) = (&body[..body.floor_char_boundary(FURTHEST)], values.join(" · "));
        let is_by_value = !self.matches(&values).is_empty() && self.matches(body).is_empty();
        let snippet = self.stretch(if is_by_value { &values } else { body });
        Hit { title: self.mark(title), snippet: self.mark(&snippet), by_meaning: false }
    }

    /// For a note that was found by the meaning of the passage at `start`, which may have moved since.
    pub fn hit_by_meaning(title: &str, body: &str, start: usize) -> Hit {
        let plain = |text: String| Marked(vec![(text, false)]);
        Hit {
            title: plain(title.to_owned()),
            snippet: plain(from(body, body.floor_char_boundary(start))),
            by_meaning: true,
        }
    }

    /// Where most of the query's words stand close together, or else the beginning.
    fn stretch(&mut self, body: &str) -> String {
        let matches = self.matches(body);
        let variety = |first: &usize| {
            let near =
                matches[*first..].iter().take_while(|range| range.start < matches[*first].start + CHARS - LEAD_CHARS);
            // Long words say more than short ones.
            near.map(|range| body[range.clone()].to_lowercase())
                .collect::<HashSet<_>>()
                .iter()
                .map(String::len)
                .sum::<usize>()
        };
        let at = (0..matches.len()).rev().max_by_key(variety).map_or(0, |first| matches[first].start);
        let start = match body[..at].char_indices().nth_back(LEAD_CHARS) {
            Some((lead, _)) => body[lead..at].find(char::is_whitespace).map_or(lead, |space| lead + space),
            None => 0,
        };
        from(body, start)
    }

    fn mark(&mut self, text: &str) -> Marked {
        let (mut runs, mut done) = (Vec::new(), 0);
        for range in self.matches(text) {
            runs.extend([(&text[done..range.start], false), (&text[range.clone()], true)]);
            done = range.end;
        }
        runs.push((&text[done..], false));
        Marked(
            runs.into_iter().filter(|(run, _)| !run.is_empty()).map(|(run, marked)| (run.to_owned(), marked)).collect(),
        )
    }

    /// In order, with those that touch joined.
    fn matches(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut matches: Vec<Range<usize>> = Vec::new();
        let is_wanted =
            |range: &Range<usize>| self.stems.of(&text[range.clone()]).iter().any(|stem| self.wanted.contains(stem));
        for range in words::of(text).map(|(range, _)| range).filter(is_wanted).take(MOST_MATCHES) {
            match matches.last_mut().filter(|last| last.end >= range.start) {
                Some(last) => last.end = last.end.max(range.end),
                None => matches.push(range),
            }
        }
        if matches.is_empty() && !self.query.is_empty() {
            matches.extend(text.match_indices(self.query).take(MOST_MATCHES).map(|(at, found)| at..at + found.len()));
        }
        matches
    }
}

fn from(body: &str, start: usize) -> String {
    let shown = text::one_line(&domain::body::without_marks(&text::shorten(&body[start..], CHARS)));
    if start > 0 { format!("…{shown}") } else { shown }
}
