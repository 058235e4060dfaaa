//! Asking when unsure, and carrying on from the button or the words that answer.

use domain::{Choice, NoteSummary, Question, Statement, Unclear};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Guide, Outcome, clause,
    intent::{Command, Verb},
    mentions,
    titles::Matcher,
};
use crate::{
    conversation::record::Record,
    language::{Words, cues, mood},
    turn::Step,
};

pub const MOST_CHOICES: usize = 8;

pub struct Doubt {
    about: Unclear,
    /// Each with the command that it stands for.
    choices: Vec<(Choice, Command)>,
    command: Command,
}

/// How to carry on from a typed reply that is none of the choices.
#[derive(Serialize, Deserialize)]
struct Unanswered {
    command: Command,
    waiting: Vec<Command>,
}

pub fn unsure(about: Unclear, command: &Command, choices: Vec<(Choice, Command)>) -> Outcome {
    Outcome::Unsure(Box::new(Doubt { about, choices, command: command.clone() }))
}

/// Asks for a missing value. A choice's words are taken as if they had been typed.
pub fn which_value(about: Unclear, command: &Command, choices: impl IntoIterator<Item = Choice>) -> Outcome {
    let with_command = |choice: Choice| {
        let value = match &choice {
            Choice::Day(day) => day.to_string(),
            Choice::Name(name) => name.clone(),
            _ => String::new(),
        };
        (choice, Command { value, ..command.clone() })
    };
    unsure(about, command, choices.into_iter().take(MOST_CHOICES).map(with_command).collect())
}

impl Guide<'_> {
    /// With `all`, one more button takes every note.
    pub(super) fn which_card(&self, command: &Command, notes: &[NoteSummary], all: bool) -> Outcome {
        let with =
            |notes: &[NoteSummary]| Command { chosen: notes.iter().map(|note| note.id).collect(), ..command.clone() };
        let offered = &notes[..notes.len().min(MOST_CHOICES)];
        let cards = self.scene.shown(offered).into_iter().zip(offered.chunks(1));
        let mut choices: Vec<_> = cards.map(|(card, note)| (Choice::Card(card), with(note))).collect();
        choices.extend((all && notes.len() > 1).then(|| (Choice::All(notes.len()), with(notes))));
        unsure(Unclear::Card(notes.len()), command, choices)
    }

    pub(super) async fn ask(&self, Doubt { about, choices, command }: Doubt, waiting: Vec<Command>) -> Step<()> {
        let (mut choices, commands): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
        let mut continuations: Vec<_> =
            commands.into_iter().map(|command| json!([vec![command], waiting.clone()].concat())).collect();
        choices.push(Choice::Nothing);
        continuations.push(json!(waiting));
        self.turn
            .write(Record::Continuations { choices: continuations, typed: json!(Unanswered { command, waiting }) })
            .await?;
        self.say(Statement::Question(Question { about, choices })).await.map(drop)
    }

    /// `None` if the message is no reply to the last turn's question.
    pub(super) fn reply_to_question(&self, message: &str) -> Option<Vec<Command>> {
        if let Some(pressed) = &self.turn.opening.continuation {
            return Some(Vec::deserialize(pressed).unwrap_or_default());
        }
        let records = &self.earlier.last()?.records;
        let question = records.iter().find_map(|record| {
            if let Record::Statement(Statement::Question(asked)) = record { Some(asked) } else { None }
        })?;
        let (continuations, typed) = records.iter().find_map(|record| {
            if let Record::Continuations { choices, typed } = record { Some((choices, typed)) } else { None }
        })?;
        let (words, Unanswered { command, waiting }) = (Words::new(message), Unanswered::deserialize(typed).ok()?);
        if mood::is_question(&words) || mood::is_order(&words) {
            return None;
        }
        let mut rest = words.clone();
        if words.at(0, cues::NO).is_some()
            && rest.take_all(cues::NO)
            && rest.content().is_empty()
            && !rest.has(cues::PLACES[0])
            && !rest.has(cues::PLACES[1])
        {
            return Some(waiting);
        }
        // "Not the first one" does not say which.
        if mood::is_denial(&words) && matches!(question.about, Unclear::Card(_)) && !mood::is_report(&words) {
            return Some([command].into_iter().chain(waiting).collect());
        }
        if let Some(place) = chosen(&words, &question.choices).filter(|_| !mood::is_denial(&words)) {
            return Vec::deserialize(continuations.get(place)?).ok();
        }
        // Any words could be a title, so those that are plainly something else are not taken for one.
        let is_new_message =
            words.content().is_empty() || words.has(cues::TAKE_BACK) || clause::evident(&words, &self.scene).is_some();
        if is_new_message && matches!(question.about, Unclear::Title | Unclear::Text | Unclear::Tag) {
            return None;
        }
        let message = message.to_owned();
        let completed = match question.about {
            Unclear::Title if command.verb == Verb::Add => Command {
                clause: format!("{} {message}", command.clause),
                subject: message,
                confirmed: true,
                ..command
            },
            Unclear::Title | Unclear::Text => Command { value: message, ..command },
            Unclear::Tag if words.len() <= 3 => Command { value: message, ..command },
            Unclear::Card(_) if !mood::is_report(&words) && !words.content().is_empty() => Command {
                clause: format!("{}, {message}", command.clause),
                subject: format!("{} {message}", command.subject),
                ..command
            },
            Unclear::Column | Unclear::Day | Unclear::Person | Unclear::Value | Unclear::Action(_) => {
                let mut rest = words.clone();
                let found = mentions::find(&words, &self.scene, &self.scene.board);
                found.iter().for_each(|mention| rest.take(mention.span.clone()));
                Some(Command { verb: Verb::Change, value: message, ..command })
                    .filter(|_| !found.is_empty() && rest.content().is_empty())?
            }
            _ => return None,
        };
        Some([completed].into_iter().chain(waiting).collect())
    }
}

/// The one choice that the words name, by place or by title.
fn chosen(words: &Words, choices: &[Choice]) -> Option<usize> {
    let mut rest = words.clone();
    let place = cues::PLACES.iter().position(|place| rest.take_all(place));
    let (is_yes, is_all) = (
        rest.take_all(cues::YES),
        rest.take_all("all, both, tod*, ambos, ambas, os dois, as duas, tous, toutes, les deux"),
    );
    let said = rest.content();
    if said.is_empty() {
        let all = choices.iter().position(|choice| is_all && matches!(choice, Choice::All(_)));
        return place.filter(|place| place + 1 < choices.len()).or(all).or((is_yes && choices.len() == 2).then_some(0));
    }
    let mut matcher = Matcher::default();
    let mut fitting = choices.iter().enumerate().filter(|(_, choice)| {
        let Choice::Card(card) = choice else { return false };
        let column = card.column.iter().map(|(_, name)| name);
        let label: Vec<_> = [&card.title]
            .into_iter()
            .chain(column)
            .chain(&card.values)
            .flat_map(|text| Words::new(text).content())
            .collect();
        matcher.count(&said, &label) == said.len()
    });
    fitting.next().filter(|_| fitting.next().is_none()).map(|(place, _)| place)
}
