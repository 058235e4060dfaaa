use domain::{Read, Result, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Outcome, ToolContext, mistake, names, registry::Tool, results::TextPage};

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

#[derive(Clone, Default, Serialize, JsonSchema)]
pub struct NoteVersion {
    id: String,
    /// As it was then.
    title: String,
    version: i64,
    current_version: i64,
    /// Pass it as `offset` for the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// In characters. Present when `body` is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    body_length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    /// In characters. Present when `diff` is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff_length: Option<usize>,
    /// A unified diff from then to now.
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    /// Present when the text was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<&'static str>,
}

impl Tool for GetNoteVersion {
    type Output = NoteVersion;
    const NAME: &str = "get_note_version";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["id", "version", "diff"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ToolContext { store, actor, .. } = context;
        let now = store.note(actor, names::note(context, &self.id).await?.id).await?;
        if !(1..=now.version).contains(&self.version) {
            return Err(mistake(format!("There is no version {}. Choose from 1 to {}.", self.version, now.version)));
        }
        let (title, body) = store.version_text(actor, now.summary.id, self.version).await?;
        let mut result = NoteVersion {
            id: now.summary.id.to_string(),
            title: text::shorten(&title, 500),
            version: self.version,
            current_version: now.version,
            ..NoteVersion::default()
        };
        let page = match self.diff {
            true if body == now.body => TextPage::beside(context.budget, &result, "The text is the same now.", None),
            true => {
                let diff = store::blocking(move || formats::diff::unified(&body, &now.body)).await?;
                TextPage::beside(context.budget, &result, &diff, self.offset)
            }
            false => TextPage::beside(context.budget, &result, &body, self.offset),
        };
        (result.next_offset, result.partial) = (page.next_offset, page.partial());
        if self.diff {
            (result.diff, result.diff_length) = (page.text, page.length);
        } else {
            (result.body, result.body_length) = (page.text, page.length);
        }
        Ok(Outcome { result, read: Read::Notes(vec![(&now.summary).into()]), notes: Vec::new() })
    }
}
