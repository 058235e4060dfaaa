use domain::{Board, ColumnEdit, ColumnId, ColumnPlace, Error, Problem, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::boards::{ChangedBoard, changed_board};
use crate::{Access, Outcome, ToolContext, mistake, names, registry::Tool, results::Changed};

/// Add a column to a board.
#[derive(Deserialize, JsonSchema)]
pub struct CreateColumn {
    name: String,
    board: Option<String>,
    /// Its cards count as done.
    finished: Option<bool>,
    wip_limit: Option<u32>,
    /// A column. Default: last.
    before: Option<String>,
}

impl Tool for CreateColumn {
    type Output = Changed<ChangedBoard>;
    const NAME: &str = "create_column";
    const ACCESS: Access = Access::Adds;
    const IDEMPOTENT: bool = true;
    const CORE_ARGUMENTS: &[&str] = &["name"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let board = find_board(context, self.board).await?;
        let Self { name, finished, wip_limit, before, .. } = self;
        let settings = ColumnEdit { name: Some(name), finished, wip_limit, place: place(&board, before)? };
        let writer = context.writer(false);
        let created = context.store.create_column(&writer, ColumnId::random(), board.link.id, settings).await?;
        changed_board(context, created.change, board.link.id).await
    }
}

/// Rename, move or set up a column.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateColumn {
    column: String,
    board: Option<String>,
    name: Option<String>,
    finished: Option<bool>,
    /// 0 removes it.
    wip_limit: Option<u32>,
    /// A column, or "end".
    before: Option<String>,
}

impl Tool for UpdateColumn {
    type Output = Changed<ChangedBoard>;
    const NAME: &str = "update_column";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["column", "name", "finished", "wip_limit"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let board = find_board(context, self.board).await?;
        let column = names::column(&board, &self.column)?;
        let Self { name, finished, wip_limit, before, .. } = self;
        if name.is_none() && finished.is_none() && wip_limit.is_none() && before.is_none() {
            return Err(names::nothing_to_change("name, finished, wip_limit or before"));
        }
        let edit = ColumnEdit { name, finished, wip_limit, place: place(&board, before)? };
        let updated = context.store.update_column(&context.writer(false), column.id, edit).await?;
        changed_board(context, updated.change, board.link.id).await
    }
}

/// Delete a column.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteColumn {
    column: String,
    board: Option<String>,
    /// Another column. Needed unless it is empty.
    move_cards_to: Option<String>,
}

impl Tool for DeleteColumn {
    type Output = Changed<ChangedBoard>;
    const NAME: &str = "delete_column";
    const ACCESS: Access = Access::Alters;
    const CORE_ARGUMENTS: &[&str] = &["column", "move_cards_to"];

    async fn run(self, context: &ToolContext) -> Result<Outcome<Self::Output>> {
        let board = find_board(context, self.board).await?;
        let id = names::column(&board, &self.column)?.id;
        let move_to =
            self.move_cards_to.map(|name| names::column(&board, &name).map(|move_to| move_to.id)).transpose()?;
        let needs_destination = || {
            let others: Vec<_> = board.columns.iter().filter(|other| other.id != id).map(|other| &other.name).collect();
            mistake(format!("Its cards need another column. Give `move_cards_to`: one of {}.", json!(others)))
        };
        let deleted = match context.store.delete_column(&context.writer(true), id, move_to).await {
            Err(Error::Invalid(Problem::ColumnNotEmpty)) => return Err(needs_destination()),
            Err(Error::NotFound) if move_to == Some(id) => return Err(needs_destination()),
            other => other?,
        };
        changed_board(context, deleted.change, board.link.id).await
    }
}

async fn find_board(context: &ToolContext, name: Option<String>) -> Result<Board> {
    names::board_or_default(context, &context.store.uncounted_boards(&context.actor).await?, name.as_deref()).cloned()
}

fn place(board: &Board, before: Option<String>) -> Result<Option<ColumnPlace>> {
    let place = |name: String| match names::column(board, &name) {
        Err(_) if text::name_key(&name) == "end" => Ok(ColumnPlace::Last),
        found => found.map(|column| ColumnPlace::Before(column.id)),
    };
    before.map(place).transpose()
}
