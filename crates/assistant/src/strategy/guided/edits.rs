//! What a clause changes in existing notes, and whether it gives ground for that.

use chrono::{Datelike, NaiveDate, Weekday};
use domain::{Choice, NoteLink, NoteSummary, Statement, Unclear};

use super::{
    Guide, Outcome,
    changes::{self, Change, Destination},
    clause,
    intent::{self, Command, Verb},
    mentions,
    questions::{unsure, which_value},
    targets::{Name, Targets, is_pending},
};
use crate::{
    language::{Words, cues, mood},
    turn::Step,
};

impl Guide<'_> {
    pub(super) async fn edit(&mut self, command: &Command) -> Step<Outcome> {
        let mut words = Words::new(&command.clause);
        let copied = self.take_copied(command, &mut words);
        let subject = copied.as_ref().map_or(command.subject.as_str(), |(_, subject)| subject);
        let name = self.name_in(&words, subject, if copied.is_some() { Verb::Tag } else { command.verb });
        let changes = match &copied {
            Some((change, _)) => vec![change.clone()],
            None => self.take_changes(command, &mut words, &name),
        };
        if changes.is_empty() && words.has(cues::RESTORE) && words.has(cues::TRASH)
            || words.has("restor*, restaur*, undelete")
        {
            return self.restore(command).await;
        }
        if self.is_only_talk(command, &changes) {
            let is_thanks = Words::new(&command.clause).has(cues::THANKS);
            return self.say(if is_thanks { Statement::Welcome } else { Statement::LeftAlone }).await;
        }
        let can_change =
            |note: &NoteSummary| changes.is_empty() || changes.iter().any(|change| !self.holds(change, note));
        let targets = match self.targets(command, &words, &name, &can_change).await? {
            Ok(targets) => targets,
            Err(outcome) => return Ok(outcome),
        };
        let command = &Command { chosen: targets.notes.iter().map(|note| note.id).collect(), ..command.clone() };
        if let Some(outcome) = self.lacks_ground(command, &words, &changes, &targets).await? {
            return Ok(outcome);
        }
        self.apply(command, &changes, targets).await
    }

    /// Whether the clause neither orders a change nor reports one.
    fn is_only_talk(&self, command: &Command, changes: &[Change]) -> bool {
        let clause = Words::new(&command.clause);
        let is_vague = match changes {
            [] => {
                [cues::POSTPONE, cues::MOVE, cues::ASSIGN, cues::DATE, cues::PRIORITY, cues::RENAME, cues::TAG]
                    .iter()
                    .all(|cue| !clause.has(cue))
                    && (mood::is_denial(&clause)
                        || mood::is_intent(&clause)
                        || clause::naming(&clause, &self.scene).is_none())
            }
            [Change::Column(Destination::UnderWay)] => {
                !clause.has(cues::START) && clause::naming(&clause, &self.scene).is_none_or(|named| !named.is_exact)
            }
            [Change::Column(Destination::Finished)] => {
                clause.has(cues::THANKS) && !clause.has(cues::FINISH) && clause::naming(&clause, &self.scene).is_none()
            }
            _ => false,
        };
        is_vague && !mood::is_order(&clause) && command.chosen.is_empty()
    }

    /// A tag or a new title, which the model has copied. With the words that name the note.
    fn take_copied(&self, command: &Command, words: &mut Words) -> Option<(Change, String)> {
        let Command { verb, subject, value, .. } = command;
        if *verb == Verb::Rename {
            let span = words.mentions(value).pop().or_else(|| intent::locate(words, value));
            let title = span.clone().map_or_else(
                || (!command.chosen.is_empty()).then(|| value.clone()),
                |span| Some(words.written(span).to_owned()),
            )?;
            span.inspect(|span| words.take(span.clone()));
            return Some((Change::Title(title), subject.clone()))
                .filter(|_| !Words::new(value).content().is_empty() && value != subject);
        }
        let is_tagging = matches!(verb, Verb::Tag | Verb::Untag);
        let known = mentions::tags(words, &self.scene);
        let by_noun = |at: usize| {
            words.before(at, "the tag, a tag, the label, a etiqueta, le tag, l etiquette, un tag, uma tag").is_some()
                || words.gap(at).ends_with('#')
        };
        let is_filter = |at: usize| {
            words.before(at, "tagged, with the tag, with the, with a, has the, have the, com a tag, com tag, tem tag, tem a tag, avec le tag, ont le tag, taguee*, tagues").is_some()
        };
        let called = known
            .iter()
            .filter(|(span, _)| !is_filter(span.start))
            .find(|(span, _)| by_noun(span.start) || words.at(span.end, "tag, label").is_some());
        let new = || {
            (0..words.len())
                .find(|at| by_noun(*at) && !is_filter(*at) && !words.content_in(*at..at + 1).is_empty())
                .map(|at| at..at + 1)
        };
        // The model may have put the two phrases the wrong way round.
        let (subject, value) = if Words::new(value).content().is_empty() { (value, subject) } else { (subject, value) };
        // "Tag them chase."
        let last = || {
            let pronoun = words.find(cues::THOSE).or_else(|| words.find("it, this")).filter(|_| is_tagging)?;
            Some(pronoun.end..words.len())
                .filter(|span| words.content_in(span.clone()).len() == 1)
                .and_then(|mut span| span.find(|at| !words.content_in(*at..at + 1).is_empty()))
                .map(|at| at..at + 1)
        };
        let span = called
            .map(|(span, _)| span.clone())
            .or_else(new)
            .or_else(|| words.mentions(value).pop().filter(|_| is_tagging))
            .or_else(last);
        let Some(span) = span else {
            return Some((Change::Tag(value.clone(), *verb == Verb::Tag), subject.clone()))
                .filter(|_| is_tagging && !command.chosen.is_empty() && !command.value.is_empty());
        };
        // "Mark it as done" is no tag.
        if !words.has(cues::TAG) && words.gap(span.start) != " #" && known.iter().all(|(known, _)| *known != span) {
            return None;
        }
        let tag = known
            .iter()
            .find(|(known, _)| *known == span)
            .map_or(words.written(span.clone()), |(_, tag)| tag)
            .to_owned();
        let removes =
            *verb == Verb::Untag || *verb == Verb::Delete || words.has("untag, remov*, tira*, tire, enlev*, retir*");
        let subject = if words.mentions(subject).contains(&span) { value.clone() } else { subject.clone() };
        words.take(span);
        Some((Change::Tag(tag, !removes), subject))
    }

    fn take_changes(&self, command: &Command, words: &mut Words, name: &Name) -> Vec<Change> {
        if !command.chosen.is_empty() && !command.value.is_empty() {
            let mut reply = Words::new(&format!("to {}", command.value));
            return changes::take(&mut reply, &self.scene, None, false);
        }
        let mut rest = words.clone();
        name.places.iter().for_each(|at| rest.take(*at..at + 1));
        let before = rest.clone();
        let is_begun = rest.has(cues::STARTED) && !rest.has(cues::NOT_STARTED);
        let to = |destination| vec![Change::Column(destination)];
        let changes = match command.verb {
            Verb::Delete
                if !name.is_description
                    && (rest.has(cues::DATE) || rest.has(cues::PRIORITY))
                    && !rest.has(cues::CARD) =>
            {
                Some(changes::take(&mut rest, &self.scene, name.span.as_ref(), false))
                    .filter(|changes| matches!(changes[..], [Change::Due(None) | Change::Option(_, None)]))
                    .unwrap_or_else(|| vec![Change::Trash])
            }
            Verb::Delete => vec![Change::Trash],
            Verb::Rename | Verb::Tag | Verb::Untag if rest.has(cues::RENAME) || rest.has(cues::TAG) => Vec::new(),
            Verb::Done | Verb::Start => {
                let mut valued = rest.clone();
                let mut set = changes::take(&mut valued, &self.scene, name.span.as_ref(), name.is_description);
                let is_told_where = mood::is_order(&rest) && !rest.has(cues::FINISH) && !is_begun;
                set.retain(|change| {
                    is_told_where
                        || (matches!(change, Change::Column(Destination::Named(..)))
                            && !name.is_description
                            && mood::is_order(&rest))
                });
                if set.is_empty() {
                    let is_start = (command.verb == Verb::Start || is_begun) && !rest.has(cues::FINISH);
                    rest.take_all(if is_start { cues::START } else { cues::FINISH });
                    to(if is_start { Destination::UnderWay } else { Destination::Finished })
                } else {
                    rest = valued;
                    set
                }
            }
            _ => {
                let set = changes::take(&mut rest, &self.scene, name.span.as_ref(), name.is_description);
                match set.is_empty() {
                    true if rest.take_all(cues::FINISH) => to(Destination::Finished),
                    true if rest.take_all(cues::START) => to(Destination::UnderWay),
                    true if mood::is_order(&rest) && rest.take_all(cues::DELETE) && !rest.has(cues::DATE) => {
                        vec![Change::Trash]
                    }
                    _ => set,
                }
            }
        };
        (0..words.len()).filter(|at| rest.get(*at) != before.get(*at)).for_each(|at| words.take(at..at + 1));
        changes
    }

    /// A question, or word that nothing was changed, unless the clause supports these changes.
    async fn lacks_ground(
        &self,
        command: &Command,
        words: &Words,
        changes: &[Change],
        targets: &Targets,
    ) -> Step<Option<Outcome>> {
        let (clause, notes) = (Words::new(&command.clause), &targets.notes);
        let progress = match changes {
            [] => return Ok(Some(self.ask_what(command, words, notes))),
            [Change::Assignee(people)] if people.len() > 1 => {
                return Ok(Some(which_value(Unclear::Person, command, people.iter().cloned().map(Choice::Name))));
            }
            [Change::Title(_)] if notes.len() > 1 => return Ok(Some(self.which_card(command, notes, false))),
            _ if command.confirmed => return Ok(None),
            [Change::Trash] if !clause.has(cues::DELETE) => {
                return Ok(Some(self.ask_what(command, &Words::new(""), notes)));
            }
            [Change::Column(Destination::Finished)] => cues::FINISH,
            [Change::Column(Destination::UnderWay)] => cues::START,
            _ => return Ok(None),
        };
        let is_ordered = mood::is_order(&clause) && clause.has(progress);
        let mut outside_title = clause.clone();
        notes.iter().take(1).flat_map(|note| clause.mentions(&note.title)).for_each(|span| outside_title.take(span));
        if !is_ordered && mood::is_denial(&outside_title) {
            if progress == cues::FINISH && notes.iter().all(|note| !is_pending(note)) {
                return Ok(Some(which_value(Unclear::Column, command, self.column_choices(&notes[0]))));
            }
            return self.say(Statement::LeftAlone).await.map(Some);
        }
        let has_happened = clause.has(progress) || (progress == cues::FINISH && mood::is_report(&outside_title));
        let is_clear = is_ordered || (has_happened && (progress == cues::START || !mood::is_intent(&outside_title)));
        Ok((!is_clear).then(|| self.ask_what(command, &Words::new(""), notes)))
    }

    /// The card is known, and not what to do with it.
    fn ask_what(&self, command: &Command, words: &Words, notes: &[NoteSummary]) -> Outcome {
        let command = &Command { value: String::new(), ..command.clone() };
        let (scene, change) = (&self.scene, &Command { verb: Verb::Change, ..command.clone() });
        let names = |names: &mut dyn Iterator<Item = &String>| names.cloned().map(Choice::Name).collect::<Vec<_>>();
        if command.verb == Verb::Rename {
            unsure(Unclear::Title, command, Vec::new())
        } else if matches!(command.verb, Verb::Tag | Verb::Untag) {
            which_value(Unclear::Tag, command, names(&mut scene.tags.iter()))
        } else if words.has(cues::DATE) || words.has(cues::POSTPONE) {
            which_value(Unclear::Day, change, usual_days(scene.calendar.today).map(Choice::Day))
        } else if let Some(priority) = scene.priority().filter(|_| words.has(cues::PRIORITY)) {
            which_value(Unclear::Value, change, names(&mut priority.options.iter()))
        } else if words.has(cues::ASSIGN) && !words.has(cues::MOVE) {
            which_value(Unclear::Person, change, names(&mut scene.people.iter().map(|person| &person.name)))
        } else if words.has(cues::MOVE) {
            which_value(Unclear::Column, change, self.column_choices(&notes[0]))
        } else {
            let confirmed = |verb| Command {
                verb,
                confirmed: true,
                clause: String::new(),
                subject: String::new(),
                ..command.clone()
            };
            let choices = vec![(Choice::Finish, confirmed(Verb::Done)), (Choice::Trash, confirmed(Verb::Delete))];
            unsure(Unclear::Action(notes.iter().take(3).map(NoteLink::from).collect()), change, choices)
        }
    }

    pub(super) fn column_choices(&self, note: &NoteSummary) -> Vec<Choice> {
        let others = self
            .scene
            .board_of(note)
            .columns
            .iter()
            .filter(|column| note.card.as_ref().is_none_or(|card| card.column != column.id));
        others.map(|column| Choice::Name(column.name.clone())).collect()
    }
}

/// Today, tomorrow, Friday and Monday.
fn usual_days(today: NaiveDate) -> impl Iterator<Item = NaiveDate> {
    let is_usual = |(at, day): &(usize, NaiveDate)| *at < 2 || matches!(day.weekday(), Weekday::Fri | Weekday::Mon);
    today.iter_days().take(8).enumerate().filter(is_usual).map(|(_, day)| day)
}
