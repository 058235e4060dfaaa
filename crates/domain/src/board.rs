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
    /// How many cards it should hold at most. More are allowed, and shown as too many.
    pub wip_limit: Option<u32>,
    /// For this reader.
    pub collapsed: bool,
    /// How many cards pass the filters. `cards` may hold fewer.
    pub total: usize,
    /// How many do not.
    pub hidden: usize,
    /// How many are archived. Neither of the other numbers counts them, unless the filters ask for the archive.
    #[serde(default)]
    pub archived: usize,
    pub cards: Vec<NoteSummary>,
}

/// Fields left as `None` stay as they are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ColumnEdit {
    pub name: Option<String>,
    /// Overrides what the name says, through later renames too.
    pub finished: Option<bool>,
    /// Zero removes the limit.
    pub wip_limit: Option<u32>,
    pub place: Option<ColumnPlace>,
}

impl ColumnEdit {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ColumnPlace {
    Before(ColumnId),
    Last,
}

/// Where to put a card.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub column: ColumnId,
    /// The card to go above. Without one, the card goes to the bottom.
    pub before: Option<NoteId>,
}

impl Column {
    /// Cards that filters hide count too.
    pub fn is_over_limit(&self) -> bool {
        self.wip_limit.is_some_and(|limit| self.total + self.hidden > limit as usize)
    }
}

impl Board {
    pub fn column(&self, id: ColumnId) -> Option<&Column> {
        self.columns.iter().find(|column| column.id == id)
    }

    pub fn cards(&self) -> impl Iterator<Item = &NoteSummary> {
        self.columns.iter().flat_map(|column| &column.cards)
    }

    pub fn pending_total(&self) -> usize {
        self.columns.iter().filter(|column| !column.finished).map(|column| column.total).sum()
    }

    pub fn finished_total(&self) -> usize {
        self.columns.iter().filter(|column| column.finished).map(|column| column.total).sum()
    }

    pub fn archived_total(&self) -> usize {
        self.columns.iter().map(|column| column.archived).sum()
    }

    /// The index of a card's column, and its index there.
    pub fn locate(&self, id: NoteId) -> Option<(usize, usize)> {
        (self.columns.iter().enumerate())
            .find_map(|(at, column)| Some((at, column.cards.iter().position(|card| card.id == id)?)))
    }
}
