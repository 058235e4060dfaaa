//! A message as commands. The model names each one's verb and subject; the rest is read from its part of the message.

use domain::NoteId;
use serde::{Deserialize, Serialize};

use crate::language::{Cue, Span, Words, is_filler};

const JOINS: Cue = "and, then, also, plus, but, oh, e, depois, tambem, mas, et, puis, ensuite, mais";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Tasks,
    Find,
    Ask,
    Chat,
    Add,
    Done,
    Start,
    Change,
    Tag,
    Untag,
    Rename,
    Delete,
    Write,
    Checklist,
    Undo,
    Other,
}

/// A question's choices are stored as these, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub verb: Verb,
    /// The part of the message that asks for it.
    pub clause: String,
    /// The words that name its cards, or the title of a new one.
    pub subject: String,
    /// A new title, a tag or text. Or the reply to a question about a missing value.
    pub value: String,
    /// The user has chosen its notes.
    pub chosen: Vec<NoteId>,
    /// The user has said that this is what they meant.
    pub confirmed: bool,
}

impl Verb {
    /// How many phrases the model copies after it.
    pub fn phrases(self) -> usize {
        match self {
            Self::Tasks | Self::Find | Self::Ask | Self::Chat | Self::Checklist | Self::Undo | Self::Other => 0,
            Self::Add | Self::Done | Self::Start | Self::Change | Self::Delete => 1,
            Self::Tag | Self::Untag | Self::Rename | Self::Write => 2,
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Tasks | Self::Find | Self::Ask | Self::Chat)
    }
}

impl Command {
    pub fn new(verb: Verb, clause: &str) -> Self {
        Self {
            verb,
            clause: clause.to_owned(),
            subject: String::new(),
            value: String::new(),
            chosen: Vec::new(),
            confirmed: false,
        }
    }
}

/// `plan` is as the model wrote it. A server may not have held it to the schema, so verbs outside `allowed` go.
pub fn commands(message: &Words, plan: Vec<Vec<String>>, allowed: &[Verb]) -> Vec<Command> {
    let mut found: Vec<(Command, Option<Span>)> = Vec::new();
    let mut from = 0;
    for step in plan {
        let mut parts = step.into_iter();
        let verb = parts.next().and_then(|verb| serde_json::from_value(verb.into()).ok());
        let Some(verb) = verb.filter(|verb| allowed.contains(verb)) else { continue };
        let (subject, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let place = locate(&message.only(from..message.len()), &subject);
        let place = place.or_else(|| locate(&message.only(from..message.len()), &value));
        if let Some((previous, _)) = found.last() {
            // A command with no words of its own only spells out the one before it, as do the details of a new card.
            let is_new_clause = place.as_ref().is_some_and(|place| boundary(message, from, place.start).is_some());
            let is_detail =
                previous.verb == Verb::Add && verb != Verb::Add && names_nothing(&subject, &previous.subject);
            let is_another_kind = verb.phrases() == 0 && verb.writes() != previous.verb.writes() && verb != Verb::Chat;
            if is_detail || !(is_new_clause || is_another_kind || previous.verb == Verb::Chat) {
                continue;
            }
        }
        found.pop_if(|(previous, _)| previous.verb == Verb::Chat);
        let value_end = locate(&message.only(from..message.len()), &value).map(|place| place.end);
        from = place.as_ref().map_or(from, |place| place.end).max(value_end.unwrap_or_default());
        found.push((Command { subject, value, ..Command::new(verb, "") }, place));
    }
    divide(message, found)
}

/// The stretch of the words that has most of a phrase, if any has more than half of what that says.
pub fn locate(words: &Words, phrase: &str) -> Option<Span> {
    if let Some(exact) = words.mentions(phrase).into_iter().next() {
        return Some(exact);
    }
    let wanted = Words::new(phrase).content();
    let is_like = |word: &str, other: &str| {
        word == other || (word.len() > 4 && other.len() > 4 && strsim::osa_distance(word, other) <= 2)
    };
    let places: Vec<_> = wanted
        .iter()
        .filter_map(|other| words.left().find(|(_, word)| is_like(word, other)))
        .map(|(at, _)| at)
        .collect();
    (places.len() * 2 > wanted.len())
        .then(|| places.iter().min().copied().unwrap_or_default()..places.iter().max().map_or(0, |last| last + 1))
}

fn names_nothing(subject: &str, title: &str) -> bool {
    let title = Words::new(title).content();
    Words::new(subject).left().all(|(_, word)| is_filler(word) || title.iter().any(|known| known == word))
}

/// Gives each command its clause.
fn divide(message: &Words, found: Vec<(Command, Option<Span>)>) -> Vec<Command> {
    let mut starts = vec![0];
    for pair in found.windows(2) {
        let from = pair[0].1.as_ref().map_or(0, |place| place.end).max(starts[starts.len() - 1] + 1);
        let to = pair[1].1.as_ref().map_or(message.len().saturating_sub(1), |place| place.start);
        starts.push(boundary(message, from, to).unwrap_or(from).min(message.len()));
    }
    let ends = starts.iter().skip(1).copied().chain([message.len()]);
    let clauses = starts.iter().zip(ends).map(|(start, end)| message.part(*start..end.max(*start)));
    found.into_iter().zip(clauses).map(|((command, _), clause)| Command { clause, ..command }).collect()
}

/// The last word from one to another at which a clause can begin. Neither end is left out.
fn boundary(message: &Words, from: usize, to: usize) -> Option<usize> {
    let is_stop = |at: &usize| {
        message.gap(*at).contains(['.', ';', '?', '!', '\n']) && message.gap(*at).len() > 1 || message.gap(*at) == "\n"
    };
    let is_join = |at: &usize| {
        message.gap(*at).contains([',', '+', '&'])
            || (message.at(*at, JOINS).is_some() && message.written(*at..at + 1) != "é")
    };
    let places = || (from.max(1)..=to).rev();
    places().find(is_stop).or_else(|| places().find(is_join))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clauses(message: &str, plan: &str) -> Vec<String> {
        let allowed = [Verb::Add, Verb::Done, Verb::Change, Verb::Find];
        let commands = commands(&Words::new(message), serde_json::from_str(plan).unwrap(), &allowed);
        commands.into_iter().map(|command| command.clause).collect()
    }

    #[test]
    fn each_command_gets_its_own_part_of_the_message() {
        let plan = r#"[["done","rent"],["add","buy stamps"]]"#;
        assert_eq!(
            clauses("paid the rent, and remind me to buy stamps friday", plan),
            ["paid the rent,", "and remind me to buy stamps friday"]
        );
    }

    #[test]
    fn details_of_a_new_card_and_verbs_without_ground_are_no_commands() {
        let plan = r#"[["add","call the bank"],["change","it"],["delete","bank"]]"#;
        assert_eq!(clauses("add call the bank. Make it friday", plan), ["add call the bank. Make it friday"]);
    }
}
