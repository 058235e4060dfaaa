use domain::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::{Leftover, Reason};

use crate::{
    Access, Outcome, ToolContext, mistake,
    registry::Tool,
    results::{Changed, changed, fit_change},
    summary::EffectEntry,
};

const EFFECTS_LISTED: usize = 20;
const LEFTOVERS_LISTED: usize = 100;

/// Undo changes, keeping later edits.
///
/// Every write returns its change_id, and list_changes has the rest.
#[derive(Deserialize, JsonSchema)]
pub struct UndoChanges {
    change_ids: Vec<i64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    effects: Vec<EffectEntry>,
    /// What had to stay as it is.
    not_undone: Vec<NotUndone>,
    /// Present when either list was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(untagged)]
enum NotUndone {
    Part {
        change_id: i64,
        /// The note's id, if it is a part of one.
        #[serde(skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        name: Option<String>,
        part: String,
        reason: &'static str,
    },
    Whole {
        change_id: i64,
        reason: &'static str,
    },
}

impl Tool for UndoChanges {
    type Output = Changed<Undone>;
    const NAME: &str = "undo_changes";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["change_ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        if self.change_ids.is_empty() {
            return Err(mistake("`change_ids` needs at least one change_id."));
        }
        // It can take back anybody's work, so it counts as destructive.
        let undone =
            context.store.undo(&context.writer(true), &self.change_ids).await.map_err(|error| match error {
                Error::NotFound => {
                    mistake("One of these is not a change_id, so nothing was undone. list_changes has them.")
                }
                other => other,
            })?;
        let effects = context.store.effects(&context.actor, undone.change, EFFECTS_LISTED).await?;
        let left = undone.value;
        let mut described = Vec::new();
        for part in left.iter().take(LEFTOVERS_LISTED) {
            described.push(describe(part, context.store.name_of(&context.actor, part).await?));
        }
        let result = fit_change(context.budget, described.len(), |count| Undone {
            effects: effects.first.iter().map(EffectEntry::new).collect(),
            not_undone: described[..count].to_vec(),
            partial: (effects.more || count < left.len())
                .then(|| format!("Not everything is listed. In all, {} parts were not undone.", left.len())),
        });
        Ok(changed(undone.change, result))
    }
}

fn describe(Leftover { change, subject, id, field, reason }: &Leftover, name: Option<String>) -> NotUndone {
    let reason = match reason {
        Reason::ChangedSince => "It has been changed or put to use since.",
        Reason::InUse => "It holds cards.",
        Reason::AlreadyUndone => "It was undone already.",
        Reason::OutOfReach => "This cannot be undone from here.",
    };
    let part = match field.split(':').next().unwrap_or_default() {
        "version" => "text or title",
        "row" => "existence",
        other => other,
    };
    let change_id = *change;
    match subject.as_str() {
        "change" => NotUndone::Whole { change_id, reason },
        "note" => NotUndone::Part { change_id, note: Some(id.clone()), name, part: part.to_owned(), reason },
        _ => NotUndone::Part { change_id, note: None, name, part: format!("{subject} {part}"), reason },
    }
}
