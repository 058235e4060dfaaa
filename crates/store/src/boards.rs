//! Giving a note a board, and taking it away.

use domain::{BoardRef, ColumnId, Limited, NoteId, Result, limits};
use serde_json::json;
use sqlx::query;

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    columns, views,
};

const DEFAULT_COLUMNS: [&str; 3] = ["To Do", "In Progress", "Done"];

impl Store {
    /// Gives a note its own board, with these columns or else the usual three. A note that has one keeps it.
    pub async fn create_board(&self, actor: &Actor, id: NoteId, names: &[String]) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "create_board");
        if !change.live_note(id).await?.has_board {
            give_board(&mut change, id).await?;
            add_columns(&mut change, BoardRef::Note(id), names).await?;
        }
        change.commit(()).await
    }

    /// Its cards stay, as notes on no board.
    pub async fn delete_board(&self, actor: &Actor, id: NoteId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_board");
        let board = BoardRef::Note(id);
        change.live_board(board).await?;
        for (column, row) in columns::of_board(&mut change, board).await? {
            cards::move_all(&mut change, column, None).await?;
            columns::put(&mut change, column, Some(&row), None).await?;
        }
        views::edit_all(&mut change, |view| Some(view).filter(|view| view.board != Some(board))).await?;
        set_has_board(&mut change, id, false).await?;
        change.commit(()).await
    }
}

/// The board has no columns yet.
pub(crate) async fn give_board(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    Limited::Depth.check(cards::owners(change, id).await?.len(), limits::BOARD_DEPTH)?;
    set_has_board(change, id, true).await
}

pub(crate) async fn set_has_board(change: &mut Change<'_>, id: NoteId, has_board: bool) -> Result<()> {
    query!("update notes set has_board = $2 where id = $1", id.as_str(), has_board).execute(change.db()).await?;
    change.record(Subject::Note(id), "has_board", json!(!has_board), json!(has_board));
    Ok(())
}

/// With no names, the usual three.
pub(crate) async fn add_columns(change: &mut Change<'_>, board: BoardRef, names: &[String]) -> Result<Vec<ColumnId>> {
    let usual = DEFAULT_COLUMNS.map(str::to_owned);
    let mut ids = Vec::new();
    for name in if names.is_empty() { &usual } else { names } {
        ids.push(columns::add(change, ColumnId::random(), board, name).await?);
    }
    Ok(ids)
}
