use domain::{Clock, Comment, Read, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Outcome, Power, ToolContext, names, people,
    registry::Tool,
    results::{RESULT_BYTES, add_page, size},
    summary::summary,
};

/// A page shorter than this is not worth a note's place in the result.
const SHORTEST_PAGE: usize = 500;
/// Room for the fields that say a result is partial.
const RESERVED: usize = 2_000;
const MAX_ATTACHMENTS: usize = 20;

/// Read the full text of notes, and their latest comments. A long text comes in pages.
#[derive(Deserialize, JsonSchema)]
pub struct GetNotes {
    /// Ids or exact titles.
    ids: Vec<String>,
    /// The next_offset of the page before.
    offset: Option<usize>,
}

impl Tool for GetNotes {
    const NAME: &str = "get_notes";
    const POWER: Power = Power::Reads;
    const ESSENTIALS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let ids: Vec<_> = names::notes(context, &self.ids).await?.iter().map(|note| note.id).collect();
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
            if self.offset.unwrap_or_default() == 0 {
                let comments = context.store.comments(&context.actor, *id).await?;
                // A short text leaves them most of the note's share, and a long one a third.
                let share = room / (ids.len() - index);
                let spare = share.saturating_sub(size(&entry) + size(&note.body.as_str().into()));
                add_comments(&mut entry, &comments, spare.max(share / 3), context.clock);
            }
            let share = (room / (ids.len() - index)).saturating_sub(size(&entry)).max(SHORTEST_PAGE);
            add_page(&mut entry, "body", &note.body, self.offset.unwrap_or_default(), share);
            room = room.saturating_sub(size(&entry));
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

/// The latest that fit in `room` bytes, the oldest of them first.
fn add_comments(entry: &mut Value, comments: &[Comment], mut room: usize, clock: Clock) {
    let (longest, mut shown) = (room / 4, Vec::new());
    for Comment { author, text, created_at, .. } in comments.iter().rev() {
        let by = author.as_ref().map(people::label);
        let comment = json!({ "by": by, "at": clock.format(*created_at), "text": text::shorten(text, longest) });
        let Some(left) = room.checked_sub(size(&comment) + 1) else { break };
        room = left;
        shown.insert(0, comment);
    }
    if shown.len() < comments.len() {
        entry["comments_total"] = comments.len().into();
    }
    if !shown.is_empty() {
        entry["comments"] = shown.into();
    }
}
