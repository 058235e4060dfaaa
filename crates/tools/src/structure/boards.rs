use domain::{BoardRef, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{Outcome, Power, ToolContext, mistake, names, registry::Tool, results::changed, summary};

/// Give an existing note a board of its own.
#[derive(Deserialize, JsonSchema)]
pub struct CreateBoard {
    note: String,
    /// Default: To Do, In Progress, Done.
    #[serde(default)]
    columns: Vec<String>,
}

impl Tool for CreateBoard {
    const NAME: &str = "create_board";
    const POWER: Power = Power::Adds;
    const IDEMPOTENT: bool = true;
    const ESSENTIALS: &[&str] = &["note"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let note = names::note(context, &self.note).await?;
        if note.has_board {
            return Err(mistake("This note has a board already. create_column adds to it."));
        }
        let created = context.store.create_board(&context.writer(false), note.id, &self.columns).await?;
        changed_board(context, created.change, BoardRef::Note(note.id)).await
    }
}

/// Delete a note's board. The note stays, and its cards become plain notes.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteBoard {
    board: String,
}

impl Tool for DeleteBoard {
    const NAME: &str = "delete_board";
    const POWER: Power = Power::Alters;
    const ESSENTIALS: &[&str] = &["board"];

    async fn run(self, context: &ToolContext) -> Result<Outcome> {
        let boards = context.store.boards(&context.actor).await?;
        let board = names::board(&boards, &self.board)?;
        let owner = board.link.id.note().ok_or_else(|| mistake("The workspace board cannot be deleted."))?;
        let deleted = context.store.delete_board(&context.writer(true), owner).await?;
        Ok(changed(deleted.change, json!({ "cards_kept_as_notes": board.pending_total() + board.finished_total() })))
    }
}

/// With the board's columns as they are now.
pub(super) async fn changed_board(context: &ToolContext, change: i64, id: BoardRef) -> Result<Outcome> {
    let boards = context.store.boards(&context.actor).await?;
    Ok(changed(change, json!({ "board": boards.iter().find(|board| board.link.id == id).map(summary::outline) })))
}
