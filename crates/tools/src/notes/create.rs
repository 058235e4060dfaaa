//! New notes, from nothing or from another.

use domain::{Board, Result, Slot};
use schemars::JsonSchema;
use serde::Deserialize;
use store::NewNote;

use crate::{
    Access, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, ChangedNotes, changed_notes},
    timing::{self, RepeatFrom},
    values::{self, NamedText},
};

/// Create notes. One with a `column` or `board` is a card, or task.
#[derive(Deserialize, JsonSchema)]
pub struct CreateNotes {
    notes: Vec<NewNoteInput>,
    /// IANA zone. Over MCP, dates are UTC without it.
    time_zone: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct NewNoteInput {
    title: String,
    /// Markdown. [[Title]] links to a note.
    body: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    properties: Vec<NamedText>,
    /// With a column alone: the board on screen, else "workspace".
    board: Option<String>,
    column: Option<String>,
    /// The note to put it under.
    parent: Option<String>,
    /// An RRULE such as FREQ=WEEKLY;BYDAY=MO. Finishing the card makes the next.
    repeat: Option<String>,
    repeat_from: Option<RepeatFrom>,
    /// When to notify: YYYY-MM-DDTHH:MM.
    remind: Option<String>,
    /// A template to start from.
    template: Option<String>,
}

impl Tool for CreateNotes {
    type Output = Changed<ChangedNotes>;
    const NAME: &str = "create_notes";
    const ACCESS: Access = Access::Adds;
    const CORE_ARGUMENTS: &[&str] = &["notes"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let context = &context.in_zone(self.time_zone.as_deref())?;
        let ToolContext { store, actor, .. } = context;
        if self.notes.is_empty() {
            return Err(mistake("`notes` needs at least one note."));
        }
        let (boards, mut properties, mut members) = (store.uncounted_boards(actor).await?, Vec::new(), Vec::new());
        if self.notes.iter().any(|draft| !draft.properties.is_empty()) {
            (properties, members) = (store.properties(actor).await?, store.members(actor).await?);
        }
        let mut notes = Vec::new();
        for draft in self.notes {
            notes.push(NewNote {
                id: None,
                schedule: timing::edits(context, draft.repeat.as_deref(), draft.repeat_from, draft.remind.as_deref())?,
                template: match &draft.template {
                    Some(name) => Some(names::note(context, name).await?.id),
                    None => None,
                },
                slot: draft.slot(context, &boards)?,
                parent: names::parent(context, draft.parent.as_deref().unwrap_or("none")).await?,
                values: values::parse_all(context, (&properties, &members), &draft.properties).await?,
                tags: names::new_tags(&draft.tags),
                title: draft.title,
                body: draft.body.unwrap_or_default(),
            });
        }
        let created = store.create_notes(&context.writer(false), notes).await?;
        changed_notes(context, created.change, &created.value).await
    }
}

impl NewNoteInput {
    fn slot(&self, context: &ToolContext, boards: &[Board]) -> Result<Option<Slot>> {
        if self.board.is_none() && self.column.is_none() && self.repeat.is_none() {
            return Ok(None);
        }
        let board = names::board_or_default(context, boards, self.board.as_deref())?;
        Ok(Some(Slot { column: names::column_or_first(board, self.column.as_deref())?.id, before: None }))
    }
}

/// Copy a note with its tags, properties and files.
#[derive(Deserialize, JsonSchema)]
pub struct DuplicateNote {
    id: String,
    title: Option<String>,
    /// Copy its board and the notes under it too.
    #[serde(default)]
    include_board: bool,
}

impl Tool for DuplicateNote {
    type Output = Changed<ChangedNotes>;
    const NAME: &str = "duplicate_note";
    const ACCESS: Access = Access::Adds;
    const CORE_ARGUMENTS: &[&str] = &["id", "title"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let original = names::note(context, &self.id).await?;
        let title = self.title.unwrap_or_else(|| format!("{} (copy)", original.title));
        let copy =
            context.store.duplicate_note(&context.writer(false), original.id, &title, self.include_board).await?;
        changed_notes(context, copy.change, &[copy.value]).await
    }
}
