//! A message as commands. The model names each one's verb and subject; the rest is read from its part of the message.

use domain::NoteId;
use serde::{Deserialize, Serialize};

use crate::language::{Span, Words};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Tasks,
    Late,
    Waiting,
    Finished,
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
    pub const READS: [Self; 7] =
        [Self::Tasks, Self::Late, Self::Waiting, Self::Finished, Self::Find, Self::Ask, Self::Chat];

    /// How many phrases the model copies after it.
    pub fn phrases(self) -> usize {
        match self {
            Self::Add | Self::Done | Self::Start | Self::Change | Self::Delete => 1,
            Self::Tag | Self::Untag | Self::Rename | Self::Write => 2,
            _ => 0,
        }
    }

    pub fn writes(self) -> bool {
        !Self::READS.contains(&self)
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
pub fn steps(plan: Vec<Vec<String>>, allowed: &[Verb]) -> Vec<Command> {
    let step = |parts: Vec<String>| {
        let mut parts = parts.into_iter();
        let verb = serde_json::from_value(parts.next()?.into()).ok().filter(|verb| allowed.contains(verb))?;
        let (subject, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        Some(Command { subject, value, ..Command::new(verb, "") })
    };
    plan.into_iter().filter_map(step).collect()
}

/// The stretch of the words that has most of a phrase, if any has more than half of what that says.
pub fn locate(words: &Words, phrase: &str) -> Option<Span> {
    if let Some(exact) = words.mentions(phrase).into_iter().next() {
        return Some(exact);
    }
    let wanted = Words::new(phrase).content();
    let is_like = |word: &str, other: &str| {
        word == other
            || (other.len() > 3 && word.starts_with(other))
            || (word.len() > 4 && other.len() > 4 && strsim::osa_distance(word, other) <= 2)
    };
    let places: Vec<_> = wanted
        .iter()
        .filter_map(|other| words.left().find(|(_, word)| is_like(word, other)))
        .map(|(at, _)| at)
        .collect();
    (places.len() * 2 > wanted.len())
        .then(|| places.iter().min().copied().unwrap_or_default()..places.iter().max().map_or(0, |last| last + 1))
}
