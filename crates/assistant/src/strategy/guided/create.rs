//! New cards, and the details that a clause gives them.

use domain::{Board, Choice, ME, Statement, Unclear, limits};
use serde_json::{Value, json};

use super::{
    Guide, Outcome,
    changes::{self, Change},
    intent::{self, Command, Verb},
    mentions::{self, Mention, Named, TOWARDS, lead},
    new_title::{from_lead_in, title, with_antecedent, without_introduction},
    questions::unsure,
    targets::is_pending,
    timing::Timing,
    titles::Matcher,
};
use crate::{
    language::{Cue, Span, Words, cues, is_filler, mood},
    turn::Step,
};

const PLAIN_NOTE: Cue = "a note, new note, uma nota, nova nota, une note, nouvelle note";

/// What a clause says of a new card besides its title.
#[derive(Default)]
pub struct Details {
    board: Option<Board>,
    column: Option<String>,
    tags: Vec<String>,
    values: Vec<Change>,
    timing: Timing,
}

impl Guide<'_> {
    pub(super) async fn add(&mut self, command: &Command) -> Step<Outcome> {
        let mut words = Words::new(&command.clause);
        let quoted = words.quoted();
        let span = quoted
            .clone()
            .or_else(|| intent::locate(&words, &command.subject))
            .or_else(|| words.find(cues::MUST).map(|cue| cue.end..(cue.end + 1).min(words.len())))
            .map(|span| without_introduction(&words, span))
            .map(|span| if quoted.is_some() { span } else { self.without_place(&words, from_lead_in(&words, span)) });
        let Some(span) = span.filter(|span| quoted.is_some() || !words.content_in(span.clone()).is_empty()) else {
            return Ok(unsure(Unclear::Title, command, Vec::new()));
        };
        let mut around = words.clone();
        around.take(span.start..words.only(span.clone()).find(cues::END_OF_NOTE).map_or(span.end, |place| place.start));
        if !command.confirmed
            && let Some(other) = self.meant_instead(command, &around, &words.only(span.clone())).await?
        {
            return match other.verb {
                Verb::Write => Box::pin(self.write(&other)).await,
                Verb::Chat => self.say(Statement::LeftAlone).await,
                _ => self.edit(&other).await,
            };
        }
        let is_plain_note = around.has(PLAIN_NOTE);
        let timing = Timing::take(&mut words, quoted.clone());
        let mut details = self.take_details(&mut words, &span, quoted.is_some());
        details.timing = timing.settled(&mut details.values, self.turn.tools.clock);
        let title = with_antecedent(title(&words, span.clone(), quoted.is_some()), &words, &span);
        if title.is_empty() {
            return Ok(unsure(Unclear::Title, command, Vec::new()));
        }
        if !command.confirmed
            && !Words::new(&command.clause).has(cues::ADD)
            && details.values.is_empty()
            && details.timing.repeat.is_none()
            && details.column.is_none()
        {
            let choice = (Choice::Add(title), Command { confirmed: true, ..command.clone() });
            return Ok(unsure(Unclear::Action(Vec::new()), command, vec![choice]));
        }
        let is_card = !is_plain_note || details.column.is_some() || !details.values.is_empty();
        self.create(command, vec![title], details, is_card).await
    }

    /// The model may have copied on into "to the Design backlog".
    fn without_place(&self, words: &Words, span: Span) -> Span {
        let (mut rest, mut end) = (words.only(span.clone()), span.end);
        for mention in mentions::find(&rest, &self.scene, &self.scene.board).into_iter().rev() {
            rest.take(mention.span.clone());
            if matches!(mention.what, Named::Column(_) | Named::Option(..))
                && rest.content_in(mention.span.start..span.end).is_empty()
                && let Some(link) =
                    lead(words, &mention.span, "to, in, into, em, na, no, dans").filter(|link| link.start > span.start)
            {
                end = link.start;
            }
        }
        span.start..end
    }

    /// A small model takes much for a new card: text for a note, a value for a card that exists, or a mere remark.
    async fn meant_instead(&self, command: &Command, around: &Words, title: &Words) -> Step<Option<Command>> {
        let (said, mut matcher) = (title.content(), Matcher::default());
        let as_text = |chosen| Command {
            verb: Verb::Write,
            subject: String::new(),
            value: title
                .left()
                .next()
                .zip(title.left().last())
                .map(|((first, _), (last, _))| {
                    title.written(first..title.find(cues::END_OF_NOTE).map_or(last + 1, |place| place.start)).to_owned()
                })
                .unwrap_or_default(),
            chosen,
            ..command.clone()
        };
        if let [open] = &self.scene.on_screen[..]
            && around.has("to this, to it, to the note, the end, the bottom, no fim, no final, en bas, a la suite, in this, here, aqui, nesta nota, nessa nota, na nota, ici, a cette note, a la note, dans la note, dans cette note, a la fin")
            && !around.has(cues::CARD)
        {
            return Ok(Some(as_text(vec![open.id])));
        }
        let mut elsewhere = around.clone();
        elsewhere.take_all(cues::COMMANDING);
        let notes = self.search(&elsewhere.content(), search::Mode::Keyword, 10).await?;
        let plain = notes.iter().filter(|note| note.card.is_none() && !note.has_board);
        if let [fit] = &matcher.best(&elsewhere.content(), plain)[..]
            && fit.foreign.is_empty()
            && !around.has(cues::CARD)
        {
            return Ok(Some(as_text(vec![fit.note.id])));
        }
        if around.has(cues::ADD_OUTRIGHT) || around.has(cues::NEW_CARD) || around.has("card for, task for") {
            return Ok(None);
        }
        let fits = matcher.best(&said, &self.scene.cards);
        let is_existing = fits.iter().any(|fit| fit.foreign.is_empty() && is_pending(fit.note));
        let sets_something = !changes::take(&mut around.clone(), &self.scene, None, false).is_empty();
        Ok(if mood::is_denial(around) && !mood::is_intent(around) {
            Some(Command::new(Verb::Chat, ""))
        } else {
            (is_existing && (sets_something || mood::is_report(around)))
                .then(|| Command { verb: Verb::Change, ..command.clone() })
        })
    }

    /// Inside the title, only a date counts, and what ends it after "in" or "for".
    pub(super) fn take_details(&self, words: &mut Words, title: &Span, is_quoted: bool) -> Details {
        let whole = words.clone();
        let mut outside = words.clone();
        outside.take(title.clone());
        let board = mentions::take_board(&mut outside, &self.scene).cloned();
        board
            .iter()
            .flat_map(|board| whole.mentions(&board.link.title))
            .filter(|span| !title.contains(&span.start))
            .for_each(|span| words.take(span));
        let mut details = Details { board, ..Details::default() };
        let is_outside = |span: &Span| !title.contains(&span.start);
        let new_tags = (0..whole.len())
            .map(|at| at..at + 1)
            .filter(|span| !is_filler(whole.get(span.start)) && whole.at(span.start, cues::TAG).is_none());
        for span in mentions::tags(&whole, &self.scene).into_iter().map(|(span, _)| span).chain(new_tags) {
            if mentions::is_called_a_tag(&whole, &span)
                && !words.get(span.start).is_empty()
                && (is_outside(&span) || span.end == title.end && span.start > title.start)
            {
                details.tags.push(whole.written(span.clone()).to_owned());
                words.take(span);
            }
        }
        for Mention { span, what } in
            mentions::find(words, &self.scene, details.board.as_ref().unwrap_or(&self.scene.board))
        {
            let is_tail = !is_quoted && span.start > title.start && span.end >= title.end;
            let is_given = lead(&whole, &span, TOWARDS).is_some()
                || whole.gap(span.start).ends_with(['@', ' ']) && whole.gap(span.start).contains(['@', ',', ':'])
                || lead(&whole, &span, cues::ASSIGN).is_some();
            match what {
                Named::Date(when) if is_outside(&span) || (!is_quoted && span != *title) => {
                    details.values.insert(0, Change::Due(Some(when.day)))
                }
                Named::Column(name)
                    if is_outside(&span)
                        || (is_tail && lead(&whole, &span, "in, to, into, em, na, dans").is_some()) =>
                {
                    details.column = Some(name)
                }
                Named::People(people)
                    if people.len() == 1
                        && is_given
                        && (is_outside(&span) || (is_tail && lead(&whole, &span, "for, pour").is_some())) =>
                {
                    details.values.push(Change::Assignee(vec![people[0].value.clone()]));
                }
                Named::People(people)
                    if people.len() == 1 && whole.before(span.start, "faut que, faudrait que").is_some() =>
                {
                    details.values.push(Change::Assignee(vec![people[0].value.clone()]));
                }
                Named::Me if is_outside(&span) && (outside.has(cues::ASSIGN) || self.scene.assignee().is_some()) => {
                    details.values.push(Change::Assignee(vec![ME.to_owned()]))
                }
                Named::Option(property, option) if is_outside(&span) || (is_tail && whole.has(cues::PRIORITY)) => {
                    details.values.push(Change::Option(property, Some(option)))
                }
                _ => continue,
            }
            words.take(span);
        }
        let mut kinds = Vec::new();
        details.values.retain(|value| {
            let kind = (
                std::mem::discriminant(value),
                if let Change::Option(property, _) = value { property.clone() } else { String::new() },
            );
            let is_new = !kinds.contains(&kind);
            kinds.push(kind);
            is_new
        });
        details
    }

    pub(super) async fn create(
        &mut self,
        command: &Command,
        titles: Vec<String>,
        details: Details,
        is_card: bool,
    ) -> Step<Outcome> {
        for value in &details.values {
            if let Err(outcome) = self.provide_property(value, &command.clause).await? {
                return Ok(outcome);
            }
        }
        let values = details.values.iter().filter_map(|value| {
            let (name, text) = self.property_value(value)?;
            Some((name, details.timing.due(value).or(text)))
        });
        let properties: Value = values.map(|(name, value)| json!({ "name": name, "value": value })).collect();
        let board = is_card.then(|| tools::board_id(details.board.as_ref().unwrap_or(&self.scene.board).link.id));
        let mut made = Vec::new();
        for titles in titles.chunks(limits::SELECTION) {
            let notes = titles.iter().map(|title| {
                let fields = [
                    ("title", json!(title)),
                    ("board", json!(board)),
                    ("column", json!(details.column)),
                    ("tags", json!(details.tags)),
                    ("repeat", json!(details.timing.repeat)),
                    ("repeat_from", json!(details.timing.from_completion.then_some("completion"))),
                    ("remind", json!(details.timing.remind)),
                    ("properties", properties.clone()),
                ];
                fields.into_iter().filter(|(_, value)| !value.is_null() && *value != json!([])).collect::<Value>()
            });
            match self.call("create_notes", &json!({ "notes": notes.collect::<Value>() })).await? {
                Ok(called) => made.extend(called.notes),
                Err(outcome) => return Ok(outcome),
            }
        }
        Ok(Outcome::About(made))
    }
}
