//! Marks a note as having a board, and adds a new board's columns.

use domain::{BoardRef, ColumnId, Limited, NoteId, Result, limits};
use sqlx::query;

use super::{cards, columns};
use crate::change::{Change, Diff, NoteField};

const DEFAULT_COLUMNS: [&str; 3] = ["To Do", "In Progress", "Done"];

/// Gives a note a board that has no columns yet.
pub(crate) async fn give_board(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    Limited::Depth.check(cards::ancestors(change, id).await?.len(), limits::BOARD_DEPTH)?;
    set_has_board(change, id, true).await
}

pub(crate) async fn set_has_board(change: &mut Change<'_>, id: NoteId, has_board: bool) -> Result<()> {
    query!("update notes set has_board = $2 where id = $1", id.as_str(), has_board).execute(change.db()).await?;
    change.record_note(id, NoteField::HasBoard(Diff::switched(has_board)));
    Ok(())
}

/// Adds columns with these names, or the default three if there are none.
pub(crate) async fn add_columns(change: &mut Change<'_>, board: BoardRef, names: &[String]) -> Result<Vec<ColumnId>> {
    let usual = DEFAULT_COLUMNS.map(str::to_owned);
    let mut ids = Vec::new();
    for name in if names.is_empty() { &usual } else { names } {
        ids.push(columns::add(change, ColumnId::random(), board, name).await?);
    }
    Ok(ids)
}
