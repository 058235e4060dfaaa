//! Giving a note a board, and taking it away.

use domain::{BoardRef, ColumnId, NoteId, Problem, Result};

use crate::{
    change::Change,
    rows::{boards, cards, columns, views},
};

impl Change<'_> {
    /// Gives a note its own board, with these columns or else the usual three. A note that has one keeps it.
    pub async fn create_board(&mut self, id: NoteId, names: &[String]) -> Result<()> {
        if !self.live_note(id).await?.has_board {
            boards::give_board(self, id).await?;
            boards::add_columns(self, BoardRef::Note(id), names).await?;
        }
        Ok(())
    }

    /// The same, with ids that a browser has chosen for the columns.
    pub async fn create_board_with(&mut self, id: NoteId, named: &[(ColumnId, String)]) -> Result<()> {
        if named.is_empty() {
            return Err(Problem::LastColumn.into());
        }
        if !self.live_note(id).await?.has_board {
            boards::give_board(self, id).await?;
            for (column, name) in named {
                columns::add(self, *column, BoardRef::Note(id), name).await?;
            }
        }
        Ok(())
    }

    /// Removes a note's board. Its cards stay, as notes on no board.
    pub async fn delete_board(&mut self, id: NoteId) -> Result<()> {
        let board = BoardRef::Note(id);
        self.live_board(board).await?;
        for (column, row) in columns::of_board(self, board).await? {
            self.empty_archive(column).await?;
            cards::move_all(self, column, None).await?;
            columns::put(self, column, Some(&row), None).await?;
        }
        views::edit_all(self, |view| Some(view).filter(|view| view.board != Some(board))).await?;
        boards::set_has_board(self, id, false).await?;
        Ok(())
    }
}
