use domain::{Read, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Outcome, ToolContext, mistake, names,
    registry::Tool,
    summary::{RESULT_BYTES, summary},
};

/// A page shorter than this is not worth a note's place in the result.
const SHORTEST_PAGE: usize = 500;
/// Room for the fields that say a result is partial.
const RESERVED: usize = 2_000;
const MAX_ATTACHMENTS: usize = 20;

/// Read the full text of notes. A long text comes in pages.
#[derive(Deserialize, JsonSchema)]
pub struct GetNotes {
    /// Ids or exact titles.
    ids: Vec<String>,
    /// Where to start in the text: the next_offset of the page before.
    offset: Option<usize>,
}

impl Tool for GetNotes {
    const NAME: &str = "get_notes";
    const ESSENTIALS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        if self.ids.is_empty() {
            return Err(mistake("`ids` needs at least one id or title."));
        }
        let mut ids = Vec::new();
        for name in &self.ids {
            ids.push(names::note(context, name).await?.id);
        }
        let (mut notes, mut links) = (Vec::new(), Vec::new());
        let mut room = RESULT_BYTES - RESERVED;
        for (index, id) in ids.iter().enumerate() {
            if index > 0 && room < SHORTEST_PAGE {
                break;
            }
            let note = context.store.note(&context.actor, *id).await?;
            let mut entry = summary(&note.summary, context.clock);
            entry["version"] = note.version.into();
            let backlinks = context.store.backlinks(&context.actor, &note.summary).await?;
            if !backlinks.is_empty() {
                let links =
                    backlinks.iter().map(|link| json!({ "id": link.id, "title": text::shorten(&link.title, 80) }));
                entry["backlinks"] = links.collect();
            }
            let files = context.store.attachments(&context.actor, *id).await?;
            if !files.is_empty() {
                let shown = files.iter().take(MAX_ATTACHMENTS);
                entry["attachments"] = shown
                    .map(|file| json!({ "id": file.id, "name": text::shorten(&file.name, 80), "size": file.size }))
                    .collect();
            }
            if files.len() > MAX_ATTACHMENTS {
                entry["attachments_total"] = files.len().into();
            }
            let share = (room / (ids.len() - index)).saturating_sub(entry.to_string().len()).max(SHORTEST_PAGE);
            add_page(&mut entry, &note.body, self.offset.unwrap_or_default(), share);
            room = room.saturating_sub(entry.to_string().len());
            notes.push(entry);
            links.push((&note.summary).into());
        }

        let paged = notes.iter().any(|note| note.get("next_offset").is_some());
        let unread = &ids[notes.len()..];
        let mut result = json!({ "notes": notes });
        if !unread.is_empty() {
            result["unread"] = json!(unread);
        }
        if paged || !unread.is_empty() {
            result["partial"] =
                "Not everything fitted. Ask again with a note's next_offset, or for the unread ids.".into();
        }
        Ok(Outcome { result, read: Read::Notes(links) })
    }
}

/// Offsets count characters; `room` counts bytes of JSON.
fn add_page(entry: &mut Value, body: &str, offset: usize, mut room: usize) {
    let mut rest = body.chars().skip(offset).peekable();
    let cost = |c: char| match c {
        '"' | '\\' | '\n' | '\t' | '\r' => 2,
        c if c.is_control() => 6,
        c => c.len_utf8(),
    };
    let page: String =
        std::iter::from_fn(|| rest.next_if(|c| room.checked_sub(cost(*c)).map(|left| room = left).is_some())).collect();
    if rest.peek().is_some() {
        entry["next_offset"] = (offset + page.chars().count()).into();
        entry["body_length"] = body.chars().count().into();
    }
    if !page.is_empty() {
        entry["body"] = page.into();
    }
}
