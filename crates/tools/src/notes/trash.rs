//! Into the trash and out of it. No tool empties it.

use domain::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::targets::{self, BulkChange, Targets};
use crate::{
    Access, Outcome, ToolContext, names,
    read::{Archive, ListNotes},
    registry::Tool,
    results::{Changed, ChangedNotes, changed_notes},
};

/// Move notes to the trash, with their boards and the notes under them.
#[derive(Deserialize, JsonSchema)]
pub struct TrashNotes {
    #[serde(default)]
    ids: Vec<String>,
    #[serde(rename = "where")]
    #[schemars(with = "Option<Map<String, Value>>")]
    filters: Option<ListNotes>,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Trashed {
    #[serde(flatten)]
    change: BulkChange,
    /// How many notes went, with those inside them.
    trashed_total: usize,
}

impl Tool for TrashNotes {
    type Output = Trashed;
    const NAME: &str = "trash_notes";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["ids"];

    async fn run(mut self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let context = &targets::in_zone(context, self.time_zone.as_deref(), self.filters.as_ref())?;
        let targets = Targets::find(context, &self.ids, self.filters.take(), Archive::LeftOut).await?;
        if targets.notes.is_empty() {
            return Ok(targets.no_match().map(|change| Trashed { change, trashed_total: 0 }));
        }
        let trashed = context.store.trash_notes(&targets.writer(context, true), &targets.ids()).await?;
        let outcome = targets.changed(context, trashed.change).await?;
        Ok(outcome.map(|change| Trashed { change, trashed_total: trashed.value }))
    }
}

/// Bring notes back from the trash.
#[derive(Deserialize, JsonSchema)]
pub struct RestoreNotes {
    ids: Vec<String>,
}

impl Tool for RestoreNotes {
    type Output = Changed<ChangedNotes>;
    const NAME: &str = "restore_notes";
    const ACCESS: Access = Access::Adds;
    const IDEMPOTENT: bool = true;
    const CORE_ARGUMENTS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ids: Vec<_> = names::trashed_notes(context, &self.ids).await?.iter().map(|note| note.id).collect();
        changed_notes(context, context.store.restore_notes(&context.writer(false), &ids).await?.change, &ids).await
    }
}
