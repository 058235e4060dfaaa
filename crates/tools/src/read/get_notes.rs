use domain::{Clock, Comment, Note, Read, Result, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Outcome, ToolContext, names, people,
    registry::Tool,
    results::{TextPage, links, size},
    summary::Summary,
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

#[derive(Serialize, JsonSchema)]
pub struct FullNotes {
    notes: Vec<FullNote>,
    /// The ids of the notes that did not fit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread: Vec<String>,
    /// Present when a text was cut or a note is unread.
    #[serde(skip_serializing_if = "Option::is_none")]
    partial: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct FullNote {
    #[serde(flatten)]
    summary: Summary,
    version: i64,
    /// The notes that link here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    backlinks: Vec<Backlink>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<FileEntry>,
    /// Present when there are more than are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    attachments_total: Option<usize>,
    /// Present when there are more than are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    comments_total: Option<usize>,
    /// The latest, in the order in which they were written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<CommentEntry>,
    /// Pass it as `offset` for the rest of the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
    /// In characters. Present when `body` is not the whole text.
    #[serde(skip_serializing_if = "Option::is_none")]
    body_length: Option<usize>,
    /// Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Backlink {
    id: String,
    title: String,
}

#[derive(Serialize, JsonSchema)]
struct FileEntry {
    /// For read_attachment.
    id: String,
    name: String,
    /// In bytes.
    size: i64,
}

#[derive(Serialize, JsonSchema)]
struct CommentEntry {
    /// Null if the account is gone.
    by: Option<String>,
    at: String,
    text: String,
}

impl Tool for GetNotes {
    type Output = FullNotes;
    const NAME: &str = "get_notes";
    const ACCESS: Access = Access::Reads;
    const CORE_ARGUMENTS: &[&str] = &["ids"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let ids: Vec<_> = names::notes(context, &self.ids).await?.iter().map(|note| note.id).collect();
        let (mut entries, mut notes) = (Vec::new(), Vec::new());
        let mut room = context.budget.bytes() - RESERVED;
        for (index, id) in ids.iter().enumerate() {
            if index > 0 && room < SHORTEST_PAGE {
                break;
            }
            let note = context.store.note(&context.actor, *id).await?;
            let mut entry = without_text(context, &note).await?;
            if self.offset.unwrap_or_default() == 0 {
                let comments = context.store.comments(&context.actor, *id).await?;
                // A short text leaves them most of the note's share, and a long one a third.
                let share = room / (ids.len() - index);
                let spare = share.saturating_sub(size(&entry) + size(&note.body));
                add_comments(&mut entry, &comments, spare.max(share / 3), context.clock);
            }
            let share = (room / (ids.len() - index)).saturating_sub(size(&entry)).max(SHORTEST_PAGE);
            let page = TextPage::cut(&note.body, self.offset.unwrap_or_default(), share);
            (entry.body, entry.body_length, entry.next_offset) = (page.text, page.length, page.next_offset);
            room = room.saturating_sub(size(&entry));
            entries.push(entry);
            notes.push(note.summary);
        }

        let unread: Vec<_> = ids[entries.len()..].iter().map(ToString::to_string).collect();
        let partial = (!unread.is_empty() || entries.iter().any(|entry| entry.next_offset.is_some()))
            .then_some("Not everything fitted. Ask again with a note's next_offset, or for the unread ids.");
        Ok(Outcome { result: FullNotes { notes: entries, unread, partial }, read: Read::Notes(links(&notes)), notes })
    }
}

/// Without the text and the comments, which get the room that is left.
async fn without_text(context: &ToolContext, note: &Note) -> Result<FullNote> {
    let backlinks = context.store.backlinks(&context.actor, &note.summary).await?;
    let files = context.store.attachments(&context.actor, note.summary.id).await?;
    Ok(FullNote {
        summary: Summary::new(&note.summary, context.clock),
        version: note.version,
        backlinks: (backlinks.iter())
            .map(|link| Backlink { id: link.id.to_string(), title: text::shorten(&link.title, 80) })
            .collect(),
        attachments: (files.iter().take(MAX_ATTACHMENTS))
            .map(|file| FileEntry { id: file.id.to_string(), name: text::shorten(&file.name, 80), size: file.size })
            .collect(),
        attachments_total: (files.len() > MAX_ATTACHMENTS).then_some(files.len()),
        comments_total: None,
        comments: Vec::new(),
        next_offset: None,
        body_length: None,
        body: None,
    })
}

/// The latest that fit in `room` bytes, the oldest of them first.
fn add_comments(entry: &mut FullNote, comments: &[Comment], mut room: usize, clock: Clock) {
    let longest = room / 4;
    for Comment { author, text, created_at, .. } in comments.iter().rev() {
        let by = author.as_ref().map(people::label);
        let comment = CommentEntry { by, at: clock.format(*created_at), text: text::shorten(text, longest) };
        let Some(left) = room.checked_sub(size(&comment) + 1) else { break };
        room = left;
        entry.comments.insert(0, comment);
    }
    entry.comments_total = (entry.comments.len() < comments.len()).then_some(comments.len());
}
