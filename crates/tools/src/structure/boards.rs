use domain::{BoardRef, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Access, Outcome, ToolContext, mistake, names,
    registry::Tool,
    results::{Changed, changed},
    summary::BoardOutline,
};

/// Give an existing note a board of its own.
#[derive(Deserialize, JsonSchema)]
pub struct CreateBoard {
    note: String,
    /// Default: To Do, In Progress, Done.
    #[serde(default)]
    columns: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangedBoard {
    /// As it is now. Null if it has gone since.
    board: Option<BoardOutline>,
}

impl Tool for CreateBoard {
    type Output = Changed<ChangedBoard>;
    const NAME: &str = "create_board";
    const ACCESS: Access = Access::Adds;
    const IDEMPOTENT: bool = true;
    const CORE_ARGUMENTS: &[&str] = &["note"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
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

#[derive(Serialize, JsonSchema)]
pub struct DeletedBoard {
    cards_kept_as_notes: usize,
}

impl Tool for DeleteBoard {
    type Output = Changed<DeletedBoard>;
    const NAME: &str = "delete_board";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["board"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let boards = context.store.boards(&context.actor).await?;
        let board = names::board(&boards, &self.board)?;
        let owner = board.link.id.note().ok_or_else(|| mistake("The workspace board cannot be deleted."))?;
        let deleted = context.store.delete_board(&context.writer(true), owner).await?;
        Ok(changed(
            deleted.change,
            DeletedBoard {
                cards_kept_as_notes: board.pending_total() + board.finished_total() + board.archived_total(),
            },
        ))
    }
}

/// With the board's columns as they are now.
pub(super) async fn changed_board(
    context: &ToolContext,
    change: i64,
    id: BoardRef,
) -> Result<Outcome<Changed<ChangedBoard>>> {
    let boards = context.store.boards(&context.actor).await?;
    let board = boards.iter().find(|board| board.link.id == id).map(BoardOutline::new);
    Ok(changed(change, ChangedBoard { board }))
}
