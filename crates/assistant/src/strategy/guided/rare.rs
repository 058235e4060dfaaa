//! The less common changes: undoing, restoring, and those to columns, boards, tags and properties.

use domain::Statement;
use serde_json::{Map, Value, json};
use tools::{Access, Approval, ToolSpec};

use super::{Guide, Outcome, intent::Command, model, titles::Matcher};
use crate::{
    language::{Words, cues},
    turn::{Step, interrupted},
};

const MOST_TRASHED: usize = 1_000;
/// Everyday commands cover these.
const COVERED: [&str; 6] =
    ["create_notes", "update_notes", "move_cards", "trash_notes", "restore_notes", "undo_changes"];

impl Guide<'_> {
    /// The latest turn's changes that still stand.
    pub(super) async fn undo(&self) -> Step<Outcome> {
        let tools = &self.turn.tools;
        for turn in self.earlier.iter().rev() {
            let writes = turn.writes();
            let changes =
                writes.iter().filter(|write| write.call.tool != "undo_changes").filter_map(|write| write.change());
            let mut numbers: Vec<_> = changes.map(|change| change.number).collect();
            let undone = tools.store.undone(&tools.actor, &numbers).await.map_err(interrupted)?;
            numbers.retain(|number| !undone.contains(number));
            if !numbers.is_empty() {
                let called = self.call("undo_changes", &json!({ "change_ids": numbers })).await?;
                return Ok(called.map_or_else(|outcome| outcome, |_| Outcome::About(self.scene.recent.clone())));
            }
        }
        self.say(Statement::NothingToUndo).await
    }

    pub(super) async fn restore(&self, command: &Command) -> Step<Outcome> {
        let trashed =
            tools::select(&self.turn.tools, json!({ "trashed": true }), MOST_TRASHED).await.map_err(interrupted)?.notes;
        let mut words = Words::new(&command.clause);
        for cue in [cues::RESTORE, cues::COMMANDING] {
            words.take_all(cue);
        }
        let notes: Vec<_> = match (&command.chosen[..], &words.content()[..]) {
            ([], []) => trashed.clone(),
            ([], said) => Matcher::default().best(said, &trashed).into_iter().map(|fit| fit.note.clone()).collect(),
            (chosen, _) => trashed.iter().filter(|note| chosen.contains(&note.id)).cloned().collect(),
        };
        match &notes[..] {
            [] => self.say(Statement::NoSuchCard(command.subject.clone())).await,
            [note] => Ok(self
                .call("restore_notes", &json!({ "ids": [note.id] }))
                .await?
                .map_or_else(|outcome| outcome, |called| Outcome::About(called.notes))),
            several => Ok(self.which_card(command, several, false)),
        }
    }

    /// The model writes the call itself, which it does less well, so the user is always asked first.
    pub(super) async fn rare(&self, command: &Command) -> Step<Outcome> {
        let offered: Vec<_> = tools::offered(false, true)
            .filter(|tool| tool.access != Access::Reads && !COVERED.contains(&tool.name))
            .collect();
        let signatures: String =
            offered.iter().map(|tool| format!("{}({})\n", tool.name, tool.core_arguments.join(", "))).collect();
        let request =
            format!("Choose one tool for the message, and its arguments.\n{signatures}Message: {}", command.clause);
        let schema = json!({ "anyOf": offered.iter().map(|tool| call_schema(tool)).collect::<Value>() });
        let (tool, mut arguments): (String, Map<String, Value>) = model::choose(self.turn, &request, schema).await?;
        let Some(tool) = offered.iter().find(|known| known.name == tool) else {
            return self.say(Statement::Help).await;
        };
        // It has been told no ids, so a note that the message does not name is the open one.
        let (clause, open) = (Words::new(&command.clause), self.scene.referents(&Words::new(&command.clause)).first());
        for field in ["id", "note"] {
            if let (Some(Value::String(name)), Some(open)) = (arguments.get_mut(field), open)
                && (Words::new(name).content().is_empty() || clause.mentions(name).is_empty() || clause.has(cues::THIS))
            {
                *name = open.id.to_string();
            }
        }
        let called = self.call_with(tool.name, &arguments.into(), Approval::All).await?;
        Ok(called.map_or_else(|outcome| outcome, |called| Outcome::About(called.notes)))
    }
}

fn call_schema(tool: &ToolSpec) -> Value {
    let field = |name: &&str| {
        let mut field = tool.parameters["properties"][name].clone();
        field.as_object_mut().map(|field| field.shift_remove("description"));
        ((*name).to_owned(), field)
    };
    let properties: Map<_, _> =
        tool.core_arguments.iter().filter(|name| **name != "expected_version").map(field).collect();
    let required = tool.parameters.get("required").cloned().unwrap_or(json!([]));
    model::tuple(vec![
        json!({ "const": tool.name }),
        json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }),
    ])
}
