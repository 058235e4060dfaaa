//! Makes changes to notes, in as few tool calls as it can.

use chrono::NaiveDate;
use domain::{NoteLink, NoteSummary, PropertyKind, PropertyValue, Statement, Unclear, limits};
use serde_json::{Value, json};

use super::{
    Guide, Outcome,
    changes::{Change, Destination},
    intent::{Command, Verb},
    questions::which_value,
    targets::{Targets, is_pending},
};
use crate::{
    fields,
    language::{Language, Words},
    turn::{Step, interrupted},
};

impl Guide<'_> {
    pub(super) async fn apply(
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

    /// Whether the note is as the change would leave it.
    pub(super) fn holds(&self, change: &Change, note: &NoteSummary) -> bool {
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
        fields::value(note, self.scene.due()?)?.day()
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
                let day = length.from(self.due_of(note).unwrap_or(self.scene.calendar.today), *backwards);
                return self.call_for(&Change::Due(day), note);
            }
            Change::Tag(name, true) => json!({ "add_tags": [name] }),
            Change::Tag(name, false) => json!({ "remove_tags": [name] }),
            Change::Title(title) => json!({ "title": title }),
            Change::Pinned(pinned) => json!({ "pinned": pinned }),
            Change::Due(Some(day))
                if let Some(time) = fields::value(note, self.scene.due()?).and_then(PropertyValue::time) =>
            {
                let value = PropertyValue::dated(*day, Some(time)).to_string();
                json!({ "set_properties": [{ "name": self.scene.due()?.name, "value": value }] })
            }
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
