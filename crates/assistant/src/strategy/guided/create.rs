//! New cards, from a message or from a note's checklist, and new text in a note.

use domain::{Board, Choice, ME, NoteSummary, Statement, Unclear, body, limits};
use serde_json::{Value, json};

use super::{
    Guide, Outcome,
    changes::{self, Change},
    intent::{self, Command, Verb},
    mentions::{self, Mention, Named, TOWARDS, lead},
    questions::unsure,
    targets::{is_pending, prefer},
    titles::Matcher,
};
use crate::{
    language::{Cue, Span, Words, cues, is_filler, mood},
    turn::{Step, interrupted},
};

/// What may stand between the order and the title.
const INTRODUCTION: Cue = "a, an, new, card, task, reminder, event, item, called, named, titled, to, me, remind, about, that, i, need, my, um, uma, novo, nova, cartao, tarefa, lembrete, \
chamad*, de, pra, para, un, une, nouvelle, nouveau, carte, tache, rappel, appelee, intitulee, pour, d, add, create, cria, criar, adiciona, ajoute, cree";
/// Between a title and a detail, they belong to neither.
const LINKS: Cue = "on, at, by, for, to, in, into, due, and, it, s, is, with, the, as, assign*, tag*, label*, prio*, deadline, column, backlog, list, my, give, make, set, put, \
na, no, em, pra, para, pro, ate, com, e, a, o, prazo, etiqueta, coluna, vence*, atribu*, le, la, pour, dans, en, avec, et, au, echeance, etiquette, colonne, attribu*";
const PLAIN_NOTE: Cue = "a note, new note, uma nota, nova nota, une note, nouvelle note";

/// What a clause says of a new card besides its title.
#[derive(Default)]
struct Details {
    board: Option<Board>,
    column: Option<String>,
    tags: Vec<String>,
    values: Vec<Change>,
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
        let details = self.take_details(&mut words, &span, quoted.is_some());
        let title = with_antecedent(title(&words, span.clone(), quoted.is_some()), &words, &span);
        if title.is_empty() {
            return Ok(unsure(Unclear::Title, command, Vec::new()));
        }
        if !command.confirmed
            && !Words::new(&command.clause).has(cues::ADD)
            && details.values.is_empty()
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
            ((is_existing && sets_something) || (is_existing && mood::is_report(around)))
                .then(|| Command { verb: Verb::Change, ..command.clone() })
        })
    }

    /// Inside the title, only a date counts, and what ends it after "in" or "for".
    fn take_details(&self, words: &mut Words, title: &Span, is_quoted: bool) -> Details {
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
            .filter(|span| !is_filler(whole.get(span.start)) && !whole.at(span.start, cues::TAG).is_some());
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

    async fn create(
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
        let values = details.values.iter().filter_map(|value| self.property_value(value));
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

    pub(super) async fn is_about_checklist(&self, command: &Command) -> Step<bool> {
        let words = Words::new(&command.clause);
        let wants_cards = matches!(command.verb, Verb::Add | Verb::Change | Verb::Write) && words.has(cues::CARDS_FROM);
        Ok(command.verb == Verb::Checklist
            || (wants_cards && self.checklists(command).await?.iter().any(|note| note.checklist.total > 0)))
    }

    /// The notes that the clause may mean: by title, or else those on screen.
    async fn checklists(&self, command: &Command) -> Step<Vec<NoteSummary>> {
        let tools = &self.turn.tools;
        if !command.chosen.is_empty() {
            return tools.store.summaries(&tools.actor, &command.chosen).await.map_err(interrupted);
        }
        let mut words = Words::new(&command.clause);
        let referents = self.scene.referents(&words).to_vec();
        for cue in [cues::CHECKLIST, cues::COMMANDING, cues::PENDING] {
            words.take_all(cue);
        }
        let candidates = self.candidates(&words.content()).await?;
        let named =
            Matcher::default().best(&words.content(), candidates.iter().filter(|note| note.checklist.total > 0));
        let mut notes: Vec<_> = named.iter().map(|fit| fit.note.clone()).chain(referents.clone()).collect();
        prefer(&mut notes, |note| {
            if words.has(cues::THIS) {
                referents.contains(note)
            } else {
                named.iter().any(|fit| fit.note.id == note.id)
            }
        });
        notes.dedup();
        Ok(notes)
    }

    pub(super) async fn cards_from_checklist(&mut self, command: &Command) -> Step<Outcome> {
        let command = &Command { verb: Verb::Checklist, ..command.clone() };
        let notes = self.checklists(command).await?;
        let [note] = &notes[..] else { return Ok(self.which_card(command, &notes, false)) };
        let text = self.turn.tools.store.note(&self.turn.tools.actor, note.id).await.map_err(interrupted)?.body;
        let mut titles: Vec<_> =
            body::check_items(&text).filter(|(ticked, _)| !ticked).map(|(_, item)| body::without_marks(item)).collect();
        titles.retain(|title| !title.is_empty());
        if titles.is_empty() {
            return self.say(Statement::NoChecklist(note.into())).await;
        }
        let existing: Vec<_> =
            self.scene.cards.iter().filter(|card| is_pending(card) && titles.contains(&card.title)).cloned().collect();
        titles.retain(|title| existing.iter().all(|card| card.title != *title));
        if !existing.is_empty() {
            self.say(Statement::AlreadySo(existing.iter().take(3).map(Into::into).collect())).await?;
        }
        let mut words = Words::new(&command.clause);
        words.mentions(&note.title).into_iter().for_each(|span| words.take(span));
        let details = self.take_details(&mut words, &(0..0), false);
        self.create(command, titles, details, true).await
    }

    /// Appends a line to a note, or comments on it.
    pub(super) async fn write(&mut self, command: &Command) -> Step<Outcome> {
        let mut words = Words::new(&command.clause);
        let after_colon = (1..words.len()).find(|at| words.gap(*at).contains(": ")).map(|at| at..words.len());
        let span = words.quoted().or(after_colon).or_else(|| intent::locate(&words, &command.value));
        let text = span.clone().map_or_else(
            || if command.chosen.is_empty() { String::new() } else { command.value.clone() },
            |span| words.written(span).to_owned(),
        );
        span.inspect(|span| words.take(span.clone()));
        words.take_all(cues::WRITE);
        let name = self.name_in(&words, &command.subject, Verb::Write);
        let said = words.content_in(name.span.clone().unwrap_or(0..0));
        let has_note = !Matcher::default().best(&said, &self.candidates(&said).await?).is_empty();
        if command.chosen.is_empty()
            && !has_note
            && (self.scene.referents(&words).is_empty() || words.has(cues::CARD))
            && !words.has(cues::COMMENT)
        {
            let title = if text.is_empty() { command.subject.clone() } else { text };
            return self.add(&Command { verb: Verb::Add, subject: title, confirmed: true, ..command.clone() }).await;
        }
        let notes = match self.targets(command, &words, &name, &|_| true).await? {
            Ok(targets) => targets.notes,
            Err(outcome) => return Ok(outcome),
        };
        let [note] = &notes[..] else { return Ok(self.which_card(command, &notes, false)) };
        if text.is_empty() {
            return Ok(unsure(Unclear::Text, &Command { chosen: vec![note.id], ..command.clone() }, Vec::new()));
        }
        let body = self.turn.tools.store.note(&self.turn.tools.actor, note.id).await.map_err(interrupted)?.body;
        let last = body.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let marker = if body::check_items(last).count() > 0 {
            "- [ ] "
        } else {
            ["- ", "* "].into_iter().find(|marker| last.starts_with(marker)).unwrap_or_default()
        };
        let called = match words.has(cues::COMMENT) {
            true => self.call("update_notes", &json!({ "ids": [note.id], "comment": text })).await?,
            false => {
                self.call(
                    "edit_note_text",
                    &json!({ "id": note.id, "mode": "append", "text": format!("{marker}{text}") }),
                )
                .await?
            }
        };
        Ok(called.map_or_else(|outcome| outcome, |_| Outcome::About(notes.clone())))
    }
}

fn without_introduction(words: &Words, span: Span) -> Span {
    // Only up to a noun for a card: "Add login page" can be a title too.
    let run = span.clone().take_while(|at| words.at(*at, INTRODUCTION).is_some());
    let last_noun = run
        .filter(|at| {
            words.at(*at, cues::CARD).is_some()
                || words.at(*at, "called, named, titled, chamad*, appelee, remind, me, to").is_some()
        })
        .last();
    let start = last_noun.map_or(span.start, |at| at + 1);
    if start == 0 && words.at(0, "add, stick, pop, adiciona, bota, anota, ajoute, rajoute").is_some() {
        1..span.end.max(1)
    } else {
        start..span.end
    }
}

/// A small model often leaves out the verb of "I need to cancel the gym".
fn from_lead_in(words: &Words, span: Span) -> Span {
    let is_lead_in = |at: &usize| {
        words.before(*at, cues::MUST).or_else(|| words.before(*at, "called, named, titled")).is_some()
            || words.gap(*at).contains(": ")
    };
    let clause = words.clauses().into_iter().find(|clause| clause.contains(&span.start)).unwrap_or_default();
    let inside = (span.start..span.end).find(|at| words.before(*at, cues::MUST).is_some());
    inside.or_else(|| (clause.start..=span.start).rfind(is_lead_in)).unwrap_or(span.start)..span.end
}

/// "Renew it" says little a week later, so it keeps the remark that came before it.
fn with_antecedent(title: String, words: &Words, span: &Span) -> String {
    let own = Words::new(&title);
    let points = own.content().len() == 1
        && (words.at(span.start + 1, "it, them, that").is_some() || own.has("it, them, lo, los"));
    match words
        .clauses()
        .into_iter()
        .rfind(|clause| clause.end <= span.start)
        .filter(|clause| points && !words.content_in(clause.clone()).is_empty())
    {
        Some(remark) => format!("{title} ({})", words.written(remark)),
        None => title,
    }
}

/// The model's words for it, and those that follow in the same breath, since a small model often stops short.
fn title(words: &Words, span: Span, is_quoted: bool) -> String {
    let is_break =
        |at: &usize| words.gap(*at).contains([',', '.', ';', '?', '!', '\n', '(']) && words.gap(*at).len() > 1;
    let stop = |at: &usize| {
        is_break(at) || words.at(*at, "and assign*, and tag*, and give, and make, and put, and set, because, so, please, porque, por favor, parce, stp, svp").is_some()
    };
    let reach = (span.end..words.len()).find(stop).unwrap_or(words.len());
    let says_something = |at: &usize| {
        !words.content_in(*at..at + 1).is_empty()
            && words.at(*at, LINKS).is_none()
            && words.at(*at, cues::COMMANDING).is_none()
    };
    let end = (span.end..reach).rfind(says_something).filter(|_| !is_quoted).map_or(span.end, |last| last + 1);
    let places: Vec<_> = (span.start..end).collect();
    let runs = places.split(|at| words.get(*at).is_empty()).filter_map(|run| {
        let is_last = run.last().is_some_and(|last| last + 1 == end);
        let length = if is_last { run.len() } else { run.iter().rposition(|at| words.at(*at, LINKS).is_none())? + 1 };
        Some(words.written(*run.first()?..run[0] + length))
    });
    let mut title = runs.collect::<Vec<_>>().join(" ");
    title.extend(words.gap(end).chars().take_while(|c| matches!(c, ')' | '%' | '+' | '€')));
    let mut letters = title.chars();
    letters.next().map(|first| first.to_uppercase().chain(letters).collect()).unwrap_or_default()
}
