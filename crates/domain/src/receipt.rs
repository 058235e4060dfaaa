//! What was really read for an answer. Tools report it and the server draws it; the model has no say.
//!
//! Conversations store these types as JSON, so a new field needs a default.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{BoardLink, Effects, NoteId, NoteLink, Operator};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub reads: Vec<Read>,
    /// Pending cards that a list in the answer passed over.
    pub skipped: Vec<NoteId>,
    /// The answer alone does not show everything that was read, so the receipt starts unfolded.
    pub open: bool,
    #[serde(default)]
    pub checks: Checks,
}

/// What holding a model's prose against the turn's reads and writes has shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checks {
    /// The message asked for a change, or the answer claims one, and none was made.
    pub unchanged: bool,
    /// The answer's numbers, dates, codes and names that are in nothing that was read.
    pub unsupported: Vec<String>,
    /// Where the others stand.
    pub sources: Vec<Source>,
    pub dates: Option<DateCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// As the answer has them.
    pub facts: Vec<String>,
    pub note: NoteLink,
    pub passage: String,
}

/// The question was about certain days, and the read or the answer does not fit them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DateCheck {
    pub asked: Days,
    /// A read was filtered by other days.
    pub wrong_filter: bool,
    /// The pending cards that are due then, if the answer passed over any.
    pub due: Vec<NoteLink>,
    pub due_total: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Read {
    Board(BoardRead),
    List(ListRead),
    Notes(Vec<NoteLink>),
    Change(ChangeMade),
    /// Of something other than notes.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeMade {
    /// In the workspace's log.
    pub number: i64,
    /// Those that the result lists.
    pub notes: Vec<NoteLink>,
    /// For the person.
    pub effects: Effects,
    /// The same, without what is hidden from AI.
    pub told: Effects,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoardRead {
    pub board: BoardLink,
    pub columns: Vec<ColumnRead>,
    /// The caller asked for finished cards, so they do not count as left out.
    pub include_finished: bool,
    pub criteria: Vec<Criterion>,
    pub hidden_by_filters: usize,
    /// How many cards were left out because they are archived.
    #[serde(default)]
    pub archived: usize,
    /// With the number of pending cards on each.
    pub other_boards: Vec<(BoardLink, usize)>,
    /// If any pending card has an assignee.
    #[serde(default)]
    pub owners: Option<Owners>,
}

impl BoardRead {
    pub fn pending_cards(&self) -> impl Iterator<Item = &NoteLink> {
        self.columns.iter().filter(|column| !column.finished).flat_map(|column| &column.cards)
    }
}

/// Whose the pending cards are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owners {
    /// The first of the asker's.
    pub mine: Vec<NoteLink>,
    pub mine_total: usize,
    pub others: usize,
    pub nobody: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnRead {
    pub name: String,
    pub finished: bool,
    pub total: usize,
    pub cards: Vec<NoteLink>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListRead {
    pub total: usize,
    pub notes: Vec<NoteLink>,
    pub criteria: Vec<Criterion>,
}

/// One filter that a read applied. Models add filters that nobody asked for, so receipts spell them out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    Tag(String),
    WithoutTag(String),
    Board(BoardLink),
    Columns(Vec<String>),
    WithoutColumns(Vec<String>),
    Finished(bool),
    /// `me`, `none`, or a member's name.
    Assignee(String),
    Contains(String),
    Search(String),
    Trashed,
    Archived(bool),
    /// Anywhere below this note.
    Under(NoteLink),
    WithoutCards,
    Overdue,
    /// The subject of its title, tags or text.
    About(String),
    /// Among the notes of an earlier answer, or those selected.
    AmongThose,
    Property {
        name: String,
        operator: Operator,
        value: String,
        days: Option<DaysIn>,
    },
    Period {
        moment: Moment,
        period: String,
        days: DaysIn,
    },
}

/// The instants that a note keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    Created,
    Updated,
    Moved,
}

/// Calendar days, both ends included and either one open.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Days {
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
}

/// What a period came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DaysIn {
    pub days: Days,
    pub zone: String,
}

impl Moment {
    pub fn name(self) -> &'static str {
        match self {
            Self::Created => "created",
            Self::Updated => "updated",
            Self::Moved => "moved",
        }
    }
}

impl Read {
    pub fn notes(&self) -> Vec<&NoteLink> {
        match self {
            Self::Board(board) => {
                let cards = || board.columns.iter().flat_map(|column| &column.cards);
                let mine = board.owners.iter().flat_map(|owners| &owners.mine);
                cards().chain(mine.filter(|own| cards().all(|card| card.id != own.id))).collect()
            }
            Self::List(ListRead { notes, .. }) | Self::Notes(notes) | Self::Change(ChangeMade { notes, .. }) => {
                notes.iter().collect()
            }
            Self::Other => Vec::new(),
        }
    }
}
