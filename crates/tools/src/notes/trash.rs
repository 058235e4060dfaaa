//! Into the trash and out of it. No tool empties it.

use domain::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Outcome, Power, ToolContext, names, registry::Tool, results::changed_notes};

/// Move notes to the trash, with the cards of their own boards.
#[derive(Deserialize, JsonSchema)]
pub struct TrashNotes {
    ids: Vec<String>,
}

impl Tool for TrashNotes {
    const NAME: &str = "trash_notes";
    const POWER: Power = Power::Alters;
    const ESSENTIALS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let ids: Vec<_> = names::notes(context, &self.ids).await?.iter().map(|note| note.id).collect();
        let trashed = context.store.trash_notes(&context.writer(true), &ids).await?;
        let mut outcome = changed_notes(context, trashed.change, &ids).await?;
        outcome.result["trashed_total"] = trashed.value.into();
        Ok(outcome)
    }
}

/// Bring notes back from the trash.
#[derive(Deserialize, JsonSchema)]
pub struct RestoreNotes {
    ids: Vec<String>,
}

impl Tool for RestoreNotes {
    const NAME: &str = "restore_notes";
    const POWER: Power = Power::Adds;
    const IDEMPOTENT: bool = true;
    const ESSENTIALS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let ids: Vec<_> = names::trashed_notes(context, &self.ids).await?.iter().map(|note| note.id).collect();
        changed_notes(context, context.store.restore_notes(&context.writer(false), &ids).await?.change, &ids).await
    }
}
