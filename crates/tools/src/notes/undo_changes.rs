use domain::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use store::{Leftover, Reason};

use crate::{
    Outcome, Power, ToolContext, mistake,
    registry::Tool,
    results::{changed, fit},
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

impl Tool for UndoChanges {
    const NAME: &str = "undo_changes";
    const POWER: Power = Power::Alters;
    const ESSENTIALS: &[&str] = &["change_ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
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
        let (_, result) = fit(described.len(), |count| {
            let mut result = json!({
                "effects": effects.first.iter().map(crate::summary::effect).collect::<Value>(),
                "not_undone": described[..count],
            });
            if effects.more || count < left.len() {
                result["partial"] =
                    format!("Not everything is listed. In all, {} parts were not undone.", left.len()).into();
            }
            result
        });
        Ok(changed(undone.change, result))
    }
}

fn describe(Leftover { change, subject, id, field, reason }: &Leftover, name: Option<String>) -> Value {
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
    match subject.as_str() {
        "change" => json!({ "change_id": change, "reason": reason }),
        "note" => json!({ "change_id": change, "note": id, "name": name, "part": part, "reason": reason }),
        _ => json!({ "change_id": change, "name": name, "part": format!("{subject} {part}"), "reason": reason }),
    }
}
