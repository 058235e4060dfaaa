use serde::{Deserialize, Serialize};

use crate::{ColumnId, NoteId, NoteSummary};

/// A board is known by its owner: the workspace, or a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BoardRef {
    Workspace,
    Note(NoteId),
}

impl BoardRef {
    pub fn of(note: Option<NoteId>) -> Self {
        note.map_or(Self::Workspace, Self::Note)
    }

    pub fn note(self) -> Option<NoteId> {
        match self {
            Self::Workspace => None,
            Self::Note(id) => Some(id),
        }
    }

    /// The page that shows this board.
    pub fn path(self) -> String {
        self.note().map_or_else(|| "/board".to_owned(), |id| format!("/board/{id}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BoardLink {
    pub id: BoardRef,
    /// The owning note's title. Empty for the workspace board, whose name depends on the reader's language.
    pub title: String,
}

/// A board's columns in order, with their cards when those were asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub link: BoardLink,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub id: ColumnId,
    pub name: String,
    pub finished: bool,
    /// How many cards pass the filters. `cards` may hold fewer.
    pub total: usize,
    /// How many do not.
    pub hidden: usize,
    pub cards: Vec<NoteSummary>,
}

/// Where to put a card.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub column: ColumnId,
    /// The card to go above. Without one, the card goes to the bottom.
    pub before: Option<NoteId>,
}

impl Board {
    pub fn pending_total(&self) -> usize {
        self.columns.iter().filter(|column| !column.finished).map(|column| column.total).sum()
    }

    pub fn finished_total(&self) -> usize {
        self.columns.iter().filter(|column| column.finished).map(|column| column.total).sum()
    }

    /// Takes a card out of this copy of the board, so that the screen need not wait for the server.
    pub fn take(&mut self, id: NoteId) -> Option<NoteSummary> {
        self.columns.iter_mut().find_map(|column| {
            let index = column.cards.iter().position(|card| card.id == id)?;
            column.total = column.total.saturating_sub(1);
            Some(column.cards.remove(index))
        })
    }

    /// The counterpart of [`Board::take`].
    pub fn put(&mut self, card: NoteSummary, slot: Slot) {
        if let Some(column) = self.columns.iter_mut().find(|column| column.id == slot.column) {
            let index = column.cards.iter().position(|card| Some(card.id) == slot.before);
            column.cards.insert(index.unwrap_or(column.cards.len()), card);
            column.total += 1;
        }
    }
}
