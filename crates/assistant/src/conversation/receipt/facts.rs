//! Finds an answer's numbers, dates, codes and names, and looks for each in what the model was given.

use chrono::NaiveDate;
use domain::{NoteLink, Source, text};
use serde_json::Value;

use crate::{
    conversation::lists,
    language::{Cue, Span, Words, cues, dates::Calendar, is_filler},
};

const MOST_FACTS: usize = 40;
const LONGEST_PASSAGE: usize = 200;
/// A number before one of these may be the model's own count.
const COUNTED: Cue = "card*, task*, note*, item*, pending, overdue, finished, done, other*, more, are, is, of, in, day*, week*, column*, cart*, tarefa*, nota*, pendente*, outr*, dia*, tache*, autre*, jour*, sont, estao, option*, way*, thing*, step*, idea*, opc*, coisa*, chose*";
const NOT_NAMES: Cue = "sidelong, monday, tuesday, wednesday, thursday, friday, saturday, sunday";

/// One line of what a model was given.
pub struct Evidence {
    /// If it is of a note's own text.
    note: Option<NoteLink>,
    text: String,
}

/// Takes a tool's result.
pub fn evidence_in_result(result: &Value, note: Option<&NoteLink>, found: &mut Vec<Evidence>) {
    match result {
        Value::Array(items) => items.iter().for_each(|item| evidence_in_result(item, note, found)),
        Value::Object(fields) => {
            let own = result["id"]
                .as_str()
                .zip(result["title"].as_str())
                .and_then(|(id, title)| Some(NoteLink { id: id.parse().ok()?, title: title.to_owned() }));
            for (name, value) in fields {
                match (name.as_str(), value) {
                    ("id" | "version" | "change_id", _) => {}
                    // Every result has these, and their hours would vouch for any small number.
                    (name, Value::String(instant)) if name.ends_with("_at") => {
                        evidence_in_text(instant.split('T').next().unwrap_or_default(), None, found)
                    }
                    ("body" | "snippet" | "comments", _) => evidence_in_result(value, own.as_ref(), found),
                    ("text", _) => evidence_in_result(value, note, found),
                    ("properties", Value::Object(values)) => values
                        .iter()
                        .for_each(|(name, value)| evidence_in_text(&format!("{name}: {value}"), None, found)),
                    _ => evidence_in_result(value, None, found),
                }
            }
        }
        Value::String(text) => evidence_in_text(text, note, found),
        other => evidence_in_text(&other.to_string(), None, found),
    }
}

pub fn evidence_in_text(text: &str, note: Option<&NoteLink>, found: &mut Vec<Evidence>) {
    found.extend(
        text.split(['\n'])
            .flat_map(|line| line.split("\\n"))
            .map(|line| Evidence { note: note.cloned(), text: line.to_owned() }),
    );
}

/// The facts that nothing supports, and the passages of notes that support others.
pub fn check(answer: &str, evidence: &[Evidence], calendar: Calendar) -> (Vec<String>, Vec<Source>) {
    let (mut unsupported, mut sources) = (Vec::new(), Vec::<Source>::new());
    let facts: Vec<_> = answer.lines().flat_map(|line| facts_in(line, calendar)).take(MOST_FACTS).collect();
    let lines: Vec<_> =
        evidence.iter().filter(|_| !facts.is_empty()).map(|line| (line, Words::new(&line.text))).collect();
    for fact in facts {
        let parts: Vec<_> = Words::new(&fact.written).left().flat_map(|(_, word)| parts(word)).collect();
        let has_it = |words: &Words| match fact.day {
            Some(day) => {
                words.left().any(|(_, word)| word.starts_with(|c: char| c.is_ascii_digit()))
                    && calendar.find(words).iter().any(|when| is_same_day(when.day, day))
            }
            None => words
                .left()
                .flat_map(|(_, word)| self::parts(word))
                .collect::<Vec<_>>()
                .windows(parts.len())
                .any(|run| run == parts),
        };
        let holding: Vec<_> = lines.iter().filter(|(_, words)| has_it(words)).map(|(line, _)| *line).collect();
        if holding.is_empty() && !fact.is_count && !unsupported.contains(&fact.written) {
            unsupported.push(fact.written);
        } else if let Some((note, line)) =
            holding.iter().find_map(|line| Some((line.note.clone()?, line))).filter(|_| !fact.is_count)
        {
            let passage = around(&line.text, &fact.written);
            match sources.iter_mut().find(|source| source.note == note && source.passage == passage) {
                Some(source) => source.facts.push(fact.written),
                None => sources.push(Source { facts: vec![fact.written], note, passage }),
            }
        }
    }
    (unsupported, sources)
}

struct Fact {
    written: String,
    day: Option<NaiveDate>,
    is_count: bool,
}

fn facts_in(line: &str, calendar: Calendar) -> Vec<Fact> {
    let is_heading = line.starts_with('#')
        || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"))
        || line.starts_with('|');
    let item = lists::items(line).next().unwrap_or(line);
    // Less the addresses of links.
    let prose: String = item
        .split("](")
        .enumerate()
        .map(|(at, part)| if at == 0 { part } else { part.split_once(')').map_or(part, |(_, rest)| rest) })
        .collect();
    let mut words = Words::new(&prose);
    let has_digit = |words: &Words, at: usize| words.get(at).contains(|c: char| c.is_ascii_digit());
    let mut facts = Vec::new();
    for when in calendar.find(&words) {
        let Some(first) = when.span.clone().find(|at| !is_filler(words.get(*at))) else { continue };
        if when.span.clone().any(|at| has_digit(&words, at))
            && words.only(when.span.clone()).find("day*, week*, dia, dias, semana*, jour*, semaine*").is_none()
        {
            facts.push(Fact {
                written: words.written(first..when.span.end).to_owned(),
                day: Some(when.day),
                is_count: false,
            });
        }
        words.take(when.span);
    }
    let mut at = 0;
    while at < words.len() {
        // "09:20" and "otter-lamp-4417" are one fact each.
        let span: Span = at..(at + 1..words.len())
            .find(|next| ![":", "-", ".", ",", "/", "_"].contains(&words.gap(*next)))
            .unwrap_or(words.len());
        let written = words.written(span.clone());
        let begins_sentence = at == 0
            || words.gap(at).contains(['.', '!', '?', ':', '*', '"', '“', '«', '(', '[', '—', '–'])
            || words.gap(at) == " - ";
        let is_name = written.starts_with(char::is_uppercase)
            && written.len() > 2
            && !begins_sentence
            && !is_heading
            && !words.content_in(span.clone()).is_empty();
        let is_everyday = [NOT_NAMES, cues::TASK_TALK, cues::LATE, cues::PENDING, cues::FINISHED]
            .iter()
            .any(|cue| words.at(at, cue).is_some());
        if span.clone().any(|at| has_digit(&words, at)) || (is_name && !is_everyday) {
            let is_count = span.len() == 1
                && written.parse::<u16>().is_ok_and(|count| count < 100)
                && words.at(span.end, COUNTED).is_some();
            facts.push(Fact { written: written.to_owned(), day: None, is_count });
        }
        at = span.end;
    }
    facts
}

/// A word's runs of digits and of letters, so that "19h30" is "19:30" and "09" is "9".
fn parts(word: &str) -> Vec<String> {
    let letters: Vec<_> = word.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.filter(|run| run != "h").map(|run| run.parse::<u64>().map_or(run, |number| number.to_string())).collect()
}

/// Answers and notes both leave years out.
fn is_same_day(a: NaiveDate, b: NaiveDate) -> bool {
    use chrono::Datelike;
    (a.month(), a.day()) == (b.month(), b.day())
}

fn around(line: &str, fact: &str) -> String {
    let start = line.find(fact).unwrap_or_default().saturating_sub(LONGEST_PASSAGE / 2);
    let start = if start == 0 { 0 } else { line.ceil_char_boundary(start) };
    format!("{}{}", if start > 0 { "…" } else { "" }, text::shorten(line[start..].trim(), LONGEST_PASSAGE))
}
