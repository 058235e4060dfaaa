//! Edits to boards and their columns.

use super::{insert_by_name, one_line};
use crate::{Board, BoardLink, BoardRef, Column, ColumnEdit, ColumnId, ColumnPlace, NoteId, replica::Workspace};

impl Workspace {
    pub(super) fn cards_on(&self, owner: NoteId) -> Vec<NoteId> {
        let columns = self.catalog.board(BoardRef::Note(owner)).into_iter().flat_map(|board| &board.columns);
        columns.flat_map(|column| self.cards_in(column.id)).map(|row| row.id).collect()
    }

    pub(super) fn add_board(&mut self, id: NoteId, columns: &[(ColumnId, String)]) {
        let Some(row) = self.notes.get(&id).filter(|row| !row.has_board).cloned() else { return };
        let outer = row.column().and_then(|column| self.catalog.column(column)).map(|(board, _)| (id, board.id));
        let board = Board {
            link: BoardLink { id: BoardRef::Note(id), title: row.title.clone() },
            columns: columns.iter().map(|(id, name)| new_column(*id, name)).collect(),
        };
        self.catalog_mut().nesting.extend(outer);
        insert_by_name(&mut self.catalog_mut().boards, board, |board| &board.link.title);
        self.change(id, &|row| row.has_board = true);
    }

    pub(super) fn remove_board(&mut self, owner: NoteId) {
        if self.catalog.board(BoardRef::Note(owner)).is_some() {
            self.catalog_mut().boards.retain(|board| board.link.id != BoardRef::Note(owner));
            self.catalog_mut().views.retain(|view| view.board != Some(BoardRef::Note(owner)));
        }
    }
}

pub(super) fn new_column(id: ColumnId, name: &str) -> Column {
    let (name, cards) = (one_line(name), Vec::new());
    Column { id, name, finished: false, wip_limit: None, collapsed: false, total: 0, hidden: 0, archived: 0, cards }
}

pub(super) fn update_column(board: &mut Board, id: ColumnId, edit: &ColumnEdit) {
    let index_of = |board: &Board, id| board.columns.iter().position(|column| column.id == id);
    let Some(index) = index_of(board, id) else { return };
    let mut column = board.columns.remove(index);
    column.name = edit.name.clone().unwrap_or(column.name);
    column.finished = edit.finished.unwrap_or(column.finished);
    column.wip_limit = edit.wip_limit.or(column.wip_limit).filter(|limit| *limit > 0);
    let index = match edit.place {
        Some(ColumnPlace::Before(next)) => index_of(board, next).unwrap_or(index),
        Some(ColumnPlace::Last) => board.columns.len(),
        None => index,
    };
    board.columns.insert(index, column);
}
