//! Questions whose answer is cards: the tasks, those that fit a description, and the state of one.

use domain::{CardList, Criterion, NoteSummary, PropertyValue, Read, Statement, TaskList};
use search::Mode;
use serde_json::json;

use super::{
    Guide, Outcome,
    description::{self, Description},
    intent::{Command, Verb},
    mentions::{self, Named},
    targets::{is_pending, prefer},
    titles::Matcher,
};
use crate::{
    conversation::record::Record,
    fields,
    language::{Cue, Words, cues, mood},
    turn::{Step, interrupted},
};

/// Of one answer. The rest are counted, and "those" still means them all.
const MOST_SHOWN: usize = 100;
const MOST_BY_MEANING: usize = 5;
const WHEN_OR_WHERE: Cue = "when*, where*, what time, quando, onde, que horas, quand, quelle heure";

impl Guide<'_> {
    /// The model tells a list from a fact only roughly, so the words have their say too.
    pub(super) async fn read(&mut self, command: &Command) -> Step<Outcome> {
        let whole = Words::new(&command.clause);
        if whole.has(cues::TODAYS_DATE) && whole.len() <= 8 {
            return self.say(Statement::Today(self.scene.calendar.today)).await;
        }
        if let Some(outcome) = self.prose(command, &whole).await? {
            return Ok(outcome);
        }
        let (message, whole) = (whole.clone(), self.question_in(&whole));
        let mut words = whole.clone();
        let mut described = Description::take_from(&mut words, &self.scene, true);
        words.take_all(cues::TASK_TALK);
        let is_about = words.take_all(cues::ABOUT);
        let mut said = words.content();
        // Words that name no card are taken for the model's reading of them: "let slip" for late.
        let names_cards = |word: &String| {
            self.scene.cards.iter().any(|card| {
                Words::new(&card.title).content().contains(word)
                    || card.tags.iter().any(|tag| Words::new(&tag.name).content().contains(word))
            })
        };
        let state = [(Verb::Tasks, ""), (Verb::Late, "late"), (Verb::Waiting, "waiting"), (Verb::Finished, "finished")]
            .into_iter()
            .find(|(verb, _)| *verb == command.verb);
        let is_unknown = !is_about && !said.is_empty() && !said.iter().any(names_cards);
        if let Some((_, state)) = state.filter(|_| is_unknown)
            && (said.len() == 1
                || !state.is_empty()
                || whole.has(cues::TASKS)
                || self.search(&said, Mode::Keyword, 1).await?.is_empty())
        {
            said.clear();
            if described.due.is_none()
                && described.columns.is_empty()
                && described.finished.is_none()
                && described.ranking.is_none()
            {
                described = Description::take_from(
                    &mut Words::new(&format!("{state} {}", whole.part(0..whole.len()))),
                    &self.scene,
                    true,
                );
            }
        }
        if whole.at(0, "and, what about, how about, e, et").is_some() && said.is_empty() {
            described = self.following_on(described);
        }
        let referents = self.scene.referents(&whole).to_vec();
        let is_fact = matches!(command.verb, Verb::Ask | Verb::Chat) || command.verb.writes();
        let narrows = whole.at(0, cues::ONLY).is_some()
            && !(described.is_plain() && said.is_empty())
            && !mood::has_question(&whole);
        let among = (whole.has(cues::THOSE) || narrows) && !referents.is_empty();
        if said.is_empty() {
            let is_of_one = is_fact
                && !referents.is_empty()
                && (whole.has(cues::IT) || whole.has(cues::THIS))
                && described.ranking.is_none();
            return match described.is_plain() {
                _ if is_of_one && whole.has(cues::STATUS) && referents.iter().all(|note| note.card.is_some()) => {
                    self.show(Vec::new(), referents).await
                }
                true if is_fact && !referents.is_empty() && !whole.has(cues::TASKS) => {
                    match self.fact(command, &whole).await? {
                        Some(outcome) => Ok(outcome),
                        None => self.say(Statement::NotInNotes).await,
                    }
                }
                true if !among => self.tasks(&described, &whole).await,
                _ => self.list(&described, &[], among.then_some(&referents)).await,
            };
        }

        let (mut matcher, candidates) = (Matcher::default(), self.candidates(&said).await?);
        let is_subject = |word: &String, matcher: &mut Matcher| {
            let word = std::slice::from_ref(word);
            self.scene.cards.iter().any(|card| matcher.count(word, &Words::new(&card.title).content()) > 0)
                || !mentions::tags(&Words::new(&word[0]), &self.scene).is_empty()
        };
        let known: Vec<_> = said.iter().filter(|word| is_subject(word, &mut matcher)).cloned().collect();
        let mut fits = matcher.best(&whole_name(&whole, &said), candidates.iter().filter(|note| note.card.is_some()));
        let asks_due = whole.has("due, deadline, prazo, vence, echeance");
        fits.retain(|fit| {
            fit.foreign.len() < fit.matched.len().max(1) || fit.unsaid == 0 || (asks_due && !fit.is_only_verb)
        });
        prefer(&mut fits, |fit| is_pending(fit.note));
        let named: Vec<_> = fits.iter().map(|fit| fit.note.clone()).collect();
        let asks_state = whole.has(cues::STATUS)
            && fits.iter().all(|fit| fit.foreign.is_empty() || fit.unsaid == 0)
            && !whole.has(cues::TASKS);
        let is_dated = |note: &NoteSummary| self.scene.due().is_some_and(|due| fields::value(note, due).is_some());
        if !named.is_empty()
            && asks_state
            && !is_about
            && (named.iter().any(is_dated) || !whole.has("when*, quando, quand"))
            && (named.len() <= 3 || described.is_plain())
        {
            return self.show(Vec::new(), named).await;
        }
        let is_filtered = !described.is_plain() && !described.any_note;
        let wants_cards = !(is_fact || whole.has(WHEN_OR_WHERE)) || whole.has(cues::TASKS) || narrows;
        if !wants_cards
            || (known.len() < said.len() && !is_about && !narrows && !is_filtered && !whole.has(cues::TASKS))
        {
            if let Some(outcome) = self.fact(command, &message).await? {
                return Ok(outcome);
            }
            return match named.is_empty() {
                false => self.show(Vec::new(), named).await,
                true if is_filtered && (described.due.is_none() || whole.has(cues::LATE) || whole.has(cues::DUE)) => {
                    self.list(&described, &known, None).await
                }
                true => self.say(Statement::NotInNotes).await,
            };
        }
        match (known.is_empty(), is_about || described.any_note || (command.verb == Verb::Find && !is_filtered)) {
            (true, false) if described.is_plain() => self.tasks(&described, &whole).await,
            (true, false) => self.list(&described, &[], None).await,
            (true, true) => self.list(&described, &said, None).await,
            (false, _) => self.list(&described, &known, (among && referents.len() > 1).then_some(&referents)).await,
        }
    }

    /// Less the remarks around it, which say nothing of which cards are meant.
    fn question_in(&self, message: &Words) -> Words {
        let parts = message.parts();
        let only_describes = |part: &Words| {
            let mut rest = part.clone();
            Description::take_from(&mut rest, &self.scene, true);
            rest.take_all(cues::TASK_TALK);
            rest.content().is_empty()
        };
        let asked =
            parts.iter().position(mood::has_question).or_else(|| parts.iter().rposition(|part| part.has(cues::TASKS)));
        let Some(asked) = asked else { return message.clone() };
        let goes_on =
            |at: usize| at > asked && parts[at].at(0, "and, e, et").is_some() || mood::has_question(&parts[at]);
        let kept = parts.iter().enumerate().map(|(at, part)| {
            let found = mentions::find(part, &self.scene, &self.scene.board);
            // "I've been away since Monday" names a day, but no cards.
            let is_story = at < asked
                && found.iter().any(|mention| matches!(mention.what, Named::Date(_)))
                && part.has("i, we, been, eu, je, j");
            if at == asked || goes_on(at) || (only_describes(part) && !is_story) {
                return part.part(0..part.len());
            }
            let people = found
                .iter()
                .filter(|mention| matches!(mention.what, Named::People(_)) && parts[asked].has(cues::SOMEBODY));
            people.map(|mention| format!("{},", part.written(mention.span.clone()))).collect()
        });
        let question = Words::new(kept.collect::<Vec<_>>().join(" ").trim());
        // "The boiler, when is it due?"
        if question.has("it, that, ele, ela, isso, il, elle, ca, c est")
            && !question.has(cues::TASKS)
            && only_describes(&question)
        {
            message.clone()
        } else {
            question
        }
    }

    /// "And Kit?" asks the last question again, with what it says in place of what that said.
    fn following_on(&self, new: Description) -> Description {
        let listed = self
            .earlier
            .last()
            .filter(|turn| turn.records.iter().any(|record| matches!(record, Record::Statement(Statement::Cards(_)))));
        let Some(question) = listed.and_then(|turn| turn.opening.question.as_ref()) else { return new };
        let old = Description::take_from(&mut Words::new(question), &self.scene, true);
        let has_state = !new.columns.is_empty() || new.finished.is_some() || new.due.is_some();
        match new.people.is_empty() {
            true => Description { people: old.people, board: new.board.clone().or(old.board), ..new },
            false if has_state => new,
            false => Description { people: new.people, ..old },
        }
    }

    /// One `get_board` call.
    async fn tasks(&self, described: &Description, words: &Words) -> Step<Outcome> {
        let arguments =
            described.board.as_ref().map_or(json!({}), |board| json!({ "board": tools::board_id(board.link.id) }));
        let called = match self.call("get_board", &arguments).await? {
            Ok(called) => called,
            Err(outcome) => return Ok(outcome),
        };
        let Some(Read::Board(board)) = called.result.read else { return Ok(Outcome::About(Vec::new())) };
        let owners = board.owners.filter(|owners| owners.mine_total > 0 && words.has(cues::MY));
        let is_own = |note: &NoteSummary| {
            let me = self.turn.tools.actor.user;
            note.properties.iter().any(|named| matches!(&named.value, PropertyValue::People(people) if people.iter().any(|person| person.id == me)))
        };
        let mut notes: Vec<_> =
            called.notes.into_iter().filter(|note| is_pending(note) && (owners.is_none() || is_own(note))).collect();
        notes.sort_by_key(|note| {
            board
                .columns
                .iter()
                .position(|column| note.card.as_ref().is_some_and(|card| card.column_name == column.name))
        });
        let (finished, pending): (Vec<_>, Vec<_>) =
            board.columns.iter().filter(|column| column.total > 0).partition(|column| column.finished);
        let list = TaskList {
            board: board.board,
            cards: self.scene.shown(&notes[..notes.len().min(MOST_SHOWN)]),
            total: owners.as_ref().map_or(pending.iter().map(|column| column.total).sum(), |owners| owners.mine_total),
            finished: finished.iter().map(|column| (column.name.clone(), column.total)).collect(),
            hidden_by_filters: board.hidden_by_filters,
            not_own: owners.map(|owners| (owners.others, owners.nobody)),
        };
        self.say(Statement::Tasks(list)).await?;
        Ok(Outcome::About(notes))
    }

    async fn list(&self, described: &Description, about: &[String], among: Option<&Vec<NoteSummary>>) -> Step<Outcome> {
        for filters in described.filters(&self.scene) {
            if let Err(outcome) = self.call("list_notes", &filters).await? {
                return Ok(outcome);
            }
        }
        // A result holds one page. Ranking and "those" need every note.
        let mut found = described.select(&self.turn.tools, &self.scene).await.map_err(interrupted)?;
        let unloaded = found.total - found.notes.len();
        if let Some(among) = among {
            found.notes.retain(|note| among.iter().any(|other| other.id == note.id));
            found.criteria.push(Criterion::AmongThose);
        }
        if !about.is_empty() {
            found.notes = self.about(about, found.notes).await?;
            found.criteria.push(Criterion::About(about.join(" ")));
        }
        match described.ranking {
            Some(ranking) => {
                let first = description::rank(&mut found.notes, ranking, &self.scene);
                found.notes.truncate(first);
            }
            None if !described.any_note => self.sort(&mut found.notes, described),
            None => {}
        }
        let total = found.notes.len()
            + if about.is_empty() && among.is_none() && described.ranking.is_none() { unloaded } else { 0 };
        let cards = self.scene.shown(&found.notes[..found.notes.len().min(MOST_SHOWN)]);
        self.say(Statement::Cards(CardList { criteria: found.criteria, ranking: described.ranking, cards, total }))
            .await?;
        Ok(Outcome::About(found.notes))
    }

    /// By title, tags and first lines. Failing that by the rest of the text, and then by meaning.
    async fn about(&self, said: &[String], mut notes: Vec<NoteSummary>) -> Step<Vec<NoteSummary>> {
        let mut matcher = Matcher::default();
        let counts: Vec<_> = notes.iter().map(|note| matcher.count_about(said, note)).collect();
        if let Some(best) = counts.iter().copied().max().filter(|best| *best > 0) {
            return Ok(notes
                .into_iter()
                .zip(counts)
                .filter(|(_, count)| *count == best)
                .map(|(note, _)| note)
                .collect());
        }
        let mut hits = self.search(said, Mode::Keyword, MOST_SHOWN).await?;
        if hits.is_empty() {
            hits = self.search(said, Mode::Semantic, MOST_BY_MEANING).await?;
        }
        notes.retain(|note| hits.iter().any(|hit| hit.id == note.id));
        Ok(notes)
    }

    /// By due date if the question was about that, and else by column. Titles order the cards that were made together.
    fn sort(&self, notes: &mut [NoteSummary], described: &Description) {
        let due = self.scene.due();
        notes.sort_by_cached_key(|note| {
            let column = self
                .scene
                .board_of(note)
                .columns
                .iter()
                .position(|column| note.card.as_ref().is_some_and(|card| card.column == column.id));
            let day = due.and_then(|due| fields::value(note, due)).map(ToString::to_string);
            (column.filter(|_| described.due.is_none()), day.is_none(), day, note.created_at, note.title.clone())
        });
    }

    async fn show(&self, criteria: Vec<Criterion>, notes: Vec<NoteSummary>) -> Step<Outcome> {
        let cards = self.scene.shown(&notes[..notes.len().min(MOST_SHOWN)]);
        self.say(Statement::Cards(CardList { criteria, ranking: None, cards, total: notes.len() })).await?;
        Ok(Outcome::About(notes))
    }
}

/// The subject, with the words between its own that were taken for something else: "late" in "the late fee letter".
fn whole_name(words: &Words, said: &[String]) -> Vec<String> {
    let places: Vec<_> =
        words.left().filter(|(_, word)| said.iter().any(|known| known == word)).map(|(at, _)| at).collect();
    words.content_in(places.first().copied().unwrap_or_default()..places.last().map_or(0, |last| last + 1))
}
