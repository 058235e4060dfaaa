//! Changes to existing notes: what the clause sets, on which notes, in which calls.

use chrono::{Datelike, NaiveDate, Weekday};
use domain::{Choice, NoteLink, NoteSummary, PropertyKind, PropertyValue, Statement, Unclear, limits};
use serde_json::{Value, json};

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
    fields,
    language::{Language, Words, cues, mood},
    turn::{Step, interrupted},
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
            which_value(Unclear::Day, change, usual_days(scene.calendar.today()).map(Choice::Day))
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

    fn column_choices(&self, note: &NoteSummary) -> Vec<Choice> {
        let others = self
            .scene
            .board_of(note)
            .columns
            .iter()
            .filter(|column| note.card.as_ref().is_none_or(|card| card.column != column.id));
        others.map(|column| Choice::Name(column.name.clone())).collect()
    }

    /// Whether the note is as the change would leave it.
    fn holds(&self, change: &Change, note: &NoteSummary) -> bool {
        let value = |name: &str| note.properties.iter().find(|named| named.name == name).map(|named| &named.value);
        match change {
            Change::Column(Destination::Finished) => note.card.as_ref().is_some_and(|card| card.finished),
            Change::Column(Destination::Pending) => is_pending(note),
            Change::Column(to) => to
                .column(self.scene.board_of(note), &self.scene)
                .zip(note.card.as_ref())
                .is_some_and(|((_, column), card)| column.id == card.column),
            Change::Due(day) => self.due_of(note) == *day,
            Change::Option(property, option) => value(property).map(ToString::to_string) == *option,
            Change::Assignee(people) => match self.scene.assignee().and_then(|property| value(&property.name)) {
                Some(PropertyValue::People(now)) => now.iter().map(|person| &person.email).eq(people),
                now => now.map(ToString::to_string).iter().eq(people),
            },
            Change::Tag(name, wanted) => note.tags.iter().any(|tag| tag.name == *name) == *wanted,
            Change::Title(title) => note.title == *title,
            Change::Pinned(pinned) => note.pinned == *pinned,
            Change::Trash => note.trashed,
            Change::Shift(..) => false,
        }
    }

    fn due_of(&self, note: &NoteSummary) -> Option<NaiveDate> {
        if let PropertyValue::Date(day) = fields::value(note, self.scene.due()?)? { Some(*day) } else { None }
    }

    async fn apply(
        &mut self,
        command: &Command,
        changes: &[Change],
        Targets { mut notes, filters }: Targets,
    ) -> Step<Outcome> {
        if notes.iter().all(|note| changes.iter().all(|change| self.holds(change, note))) {
            self.say(Statement::AlreadySo(notes.iter().take(3).map(NoteLink::from).collect())).await?;
            return Ok(Outcome::About(notes));
        }
        for change in changes {
            if let Err(outcome) = self.provide_property(change, &command.clause).await? {
                return Ok(outcome);
            }
            // Notes that take the same arguments share a call.
            let mut calls: Vec<(&str, Value, Vec<String>)> = Vec::new();
            for note in notes.iter().filter(|note| !self.holds(change, note)) {
                let Some((tool, arguments)) = self.call_for(change, note) else {
                    return Ok(which_value(
                        Unclear::Column,
                        &Command { verb: Verb::Change, ..command.clone() },
                        self.column_choices(note),
                    ));
                };
                match calls.iter_mut().find(|(_, known, _)| *known == arguments) {
                    Some((.., ids)) => ids.push(note.id.to_string()),
                    None => calls.push((tool, arguments, vec![note.id.to_string()])),
                }
            }
            let is_whole = |ids: &[String]| ids.len() == notes.len() && changes.len() == 1;
            let mut changed = Vec::new();
            for (tool, arguments, ids) in &calls {
                let named = match filters.as_ref().filter(|_| is_whole(ids)) {
                    Some(filters) => vec![("where", filters.clone())],
                    None => ids.chunks(limits::SELECTION).map(|ids| ("ids", json!(ids))).collect(),
                };
                for (field, value) in named {
                    let mut arguments = arguments.clone();
                    arguments[field] = value;
                    match self.call(tool, &arguments).await? {
                        Ok(called) => changed.extend(called.notes),
                        Err(outcome) => return Ok(outcome),
                    }
                }
            }
            for new in changed {
                notes.iter_mut().filter(|note| note.id == new.id).for_each(|note| *note = new.clone());
            }
        }
        Ok(Outcome::About(notes))
    }

    /// `None` if the note's board has no such column.
    fn call_for(&self, change: &Change, note: &NoteSummary) -> Option<(&'static str, Value)> {
        let arguments = match change {
            Change::Column(to) => {
                let (board, column) = to.column(self.scene.board_of(note), &self.scene)?;
                return Some(("move_cards", json!({ "board": tools::board_id(board.link.id), "column": column.name })));
            }
            Change::Trash => return Some(("trash_notes", json!({}))),
            Change::Shift(length, backwards) => {
                let day = length.from(self.due_of(note).unwrap_or(self.scene.calendar.today()), *backwards);
                return self.call_for(&Change::Due(day), note);
            }
            Change::Tag(name, true) => json!({ "add_tags": [name] }),
            Change::Tag(name, false) => json!({ "remove_tags": [name] }),
            Change::Title(title) => json!({ "title": title }),
            Change::Pinned(pinned) => json!({ "pinned": pinned }),
            Change::Due(_) | Change::Assignee(_) | Change::Option(..) => match self.property_value(change)? {
                (name, Some(value)) => json!({ "set_properties": [{ "name": name, "value": value }] }),
                (name, None) => json!({ "clear_properties": [name] }),
            },
        };
        Some(("update_notes", arguments))
    }

    /// The property that a change sets, and to what.
    pub(super) fn property_value(&self, change: &Change) -> Option<(String, Option<String>)> {
        match change {
            Change::Due(day) => Some((self.scene.due()?.name.clone(), day.map(|day| day.to_string()))),
            Change::Assignee(people) => Some((self.scene.assignee()?.name.clone(), people.first().cloned())),
            Change::Option(property, option) => Some((property.clone(), option.clone())),
            _ => None,
        }
    }

    /// A workspace has no property for due dates or assignees until one is first needed.
    pub(super) async fn provide_property(&mut self, change: &Change, clause: &str) -> Step<Result<(), Outcome>> {
        let (names, kind) = match change {
            Change::Due(Some(_)) | Change::Shift(..) if self.scene.due().is_none() => {
                (["Due", "Prazo", "Échéance"], PropertyKind::Date)
            }
            Change::Assignee(people) if !people.is_empty() && self.scene.assignee().is_none() => {
                (["Assignee", "Responsável", "Responsable"], PropertyKind::Person)
            }
            _ => return Ok(Ok(())),
        };
        let name = Language::of(&Words::new(clause)).pick(names);
        let made = self.call("create_property", &json!({ "name": name, "type": kind })).await?;
        self.scene.properties = self.turn.tools.store.properties(&self.turn.tools.actor).await.map_err(interrupted)?;
        Ok(made.map(drop))
    }
}

/// Today, tomorrow, Friday and Monday.
fn usual_days(today: NaiveDate) -> impl Iterator<Item = NaiveDate> {
    let is_usual = |(at, day): &(usize, NaiveDate)| *at < 2 || matches!(day.weekday(), Weekday::Fri | Weekday::Mon);
    today.iter_days().take(8).enumerate().filter(is_usual).map(|(_, day)| day)
}
