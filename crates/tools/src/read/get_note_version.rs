use domain::{Read, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{Outcome, Power, ToolContext, mistake, names, registry::Tool, results::paged};

/// Read an earlier version of a note.
///
/// list_changes has the version numbers.
#[derive(Deserialize, JsonSchema)]
pub struct GetNoteVersion {
    id: String,
    version: i64,
    /// Give its difference from the current text instead.
    #[serde(default)]
    diff: bool,
    offset: Option<usize>,
}

impl Tool for GetNoteVersion {
    const NAME: &str = "get_note_version";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &["id", "version", "diff"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let ToolContext { store, actor, .. } = context;
        let now = store.note(actor, names::note(context, &self.id).await?.id).await?;
        if !(1..=now.version).contains(&self.version) {
            return Err(mistake(format!("There is no version {}. Choose from 1 to {}.", self.version, now.version)));
        }
        let (title, body) = store.version_text(actor, now.summary.id, self.version).await?;
        let facts = json!({
            "id": now.summary.id, "title": text::shorten(&title, 500), "version": self.version, "current_version": now.version,
        });
        let result = match self.diff {
            true if body == now.body => paged(facts, "diff", "The text is the same now.", None),
            true => paged(facts, "diff", &formats::diff::unified(&body, &now.body), self.offset),
            false => paged(facts, "body", &body, self.offset),
        };
        Ok(Outcome { result, read: Read::Notes(vec![(&now.summary).into()]) })
    }
}
