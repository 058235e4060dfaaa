//! What a board or a list asks the server, and which changes make it ask again.

use serde::{Deserialize, Serialize};

use super::rows::{Catalog, NoteRow};
use crate::{
    BoardRef, ColumnId, Condition, Hit, MeaningStatus, Moment, NoteId, Order, PropertyId, SortKey, View, ViewFilters,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    Board(BoardRef, ViewFilters),
    List {
        filters: ViewFilters,
        order: Order,
        trashed: bool,
        /// Counted from one.
        page: u32,
    },
    /// All the notes of a board or of the list, with the field that groups them as a URL has it.
    Table(Option<BoardRef>, ViewFilters, Order, Option<String>),
    /// The levels of the tree that are unfolded, each with whether all of it is wanted. `None` is the top.
    Tree(Vec<(Option<NoteId>, bool)>),
    /// The cards that Today is made from.
    Agenda,
    /// A board or the list, with its date field and its days, both as a URL has them.
    Calendar(Option<BoardRef>, ViewFilters, Option<String>, String),
}

static NO_FILTERS: ViewFilters = ViewFilters { search: String::new(), tags: Vec::new(), conditions: Vec::new() };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// It is at least as new as this change.
    pub change: i64,
    /// Of a table or the tree, only the first. Their other rows are fetched as they come into view.
    pub ids: Vec<NoteId>,
    /// Of a table or the tree. A calendar has one for each day on which cards will repeat.
    #[serde(default)]
    pub groups: Vec<Group>,
    /// Of a list, on all its pages.
    pub total: usize,
    /// Of a board: the columns that have more cards than `ids` names.
    pub rests: Vec<ColumnRest>,
    /// Of a filtered board: the tags of the cards that it would show without its filters.
    pub tags: Vec<String>,
    /// Of a list that is searched.
    pub hits: Vec<(NoteId, Hit)>,
    pub meaning: MeaningStatus,
    /// Conditions that name something that is gone.
    pub broken: Vec<Condition>,
}

/// The notes of a table that share a value, or the children of one note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// The options, tags or ids that they share. Empty for no value, and for the top of the tree.
    pub key: Vec<String>,
    /// A folded level of the tree has none.
    pub ids: Vec<NoteId>,
    pub total: usize,
    /// Each property that one of them has, with the sum of its numbers or its ticks.
    pub sums: Vec<(PropertyId, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnRest {
    pub column: ColumnId,
    /// The position of the last card that is named.
    pub after: String,
    pub cards: usize,
}

/// An answer with the rows that it names, unless the browser has said that it holds them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    pub answer: Answer,
    pub rows: Vec<NoteRow>,
}

impl Query {
    /// The first page of all notes, the latest first.
    pub fn recent() -> Self {
        Self::List { filters: ViewFilters::default(), order: Order::default(), trashed: false, page: 1 }
    }

    /// What a board, or else a page of the list, asks for under this view.
    pub fn of(board: Option<BoardRef>, view: &View, page: u32) -> Self {
        let filters = if board.is_some() { view.filters.clone() } else { view.filters.for_list() };
        match board {
            _ if view.table => {
                Self::Table(board, filters, view.order.clone(), view.group.as_ref().map(crate::Field::parameter))
            }
            Some(board) => Self::Board(board, filters),
            None => Self::List { filters, order: view.order.clone(), trashed: false, page },
        }
    }

    pub fn whole_board(id: BoardRef) -> Self {
        Self::Board(id, ViewFilters::default())
    }

    pub fn filters(&self) -> &ViewFilters {
        match self {
            Self::Board(_, filters)
            | Self::List { filters, .. }
            | Self::Table(_, filters, ..)
            | Self::Calendar(_, filters, ..) => filters,
            Self::Tree(_) | Self::Agenda => &NO_FILTERS,
        }
    }

    /// Patches alone keep a board without filters current.
    pub fn is_whole_board(&self) -> bool {
        matches!(self, Self::Board(_, filters) if filters.is_empty())
    }

    /// Whether a change to one note can change the answer. `before` is `None` if the replica did not hold the note.
    pub(super) fn depends_on(&self, before: Option<&NoteRow>, after: &NoteRow, catalog: &Catalog) -> bool {
        if matches!(self, Self::Tree(_)) && after.place.is_some() && before.is_none_or(|row| row.place.is_some()) {
            return false;
        }
        let Some(before) = before else { return !self.is_whole_board() && *self != Self::Agenda };
        let (text, values) = (before.version != after.version, before.values != after.values);
        let (place, updated) = (before.place != after.place, before.updated_at != after.updated_at);
        let ViewFilters { search, tags, conditions } = self.filters();
        let is_tested = |condition: &Condition| match condition {
            Condition::Archived(_) => false,
            Condition::Templates(_) => before.schedule != after.schedule,
            Condition::Cards(_) => before.place.is_some() != after.place.is_some(),
            Condition::Under(_) => before.parent != after.parent,
            Condition::WithoutTag(_) => before.tags != after.tags,
            Condition::Assignee(_) | Condition::Property { .. } => values,
            Condition::Period(Moment::Updated, _) => updated,
            Condition::Column(_) | Condition::WithoutColumn(_) | Condition::Finished(_) | Condition::Period(..) => {
                place
            }
        };
        let is_filtered = (before.trashed, before.archived) != (after.trashed, after.archived)
            || (!search.is_empty() && (text || values || before.tags != after.tags))
            || (!tags.is_empty() && before.tags != after.tags)
            || conditions.iter().any(is_tested);
        match self {
            Self::Board(id, filters) => {
                let is_here = |row: &NoteRow| {
                    row.archived == filters.shows_archive()
                        && row.column().and_then(|it| catalog.board(*id)?.column(it)).is_some()
                };
                !filters.is_empty() && (is_filtered || place) && (is_here(before) || is_here(after))
            }
            Self::Tree(_) => is_filtered || place || (&before.title, before.parent) != (&after.title, after.parent),
            // Patches bring every card that comes to belong there.
            Self::Agenda => false,
            Self::Calendar(..) => is_filtered || values || place || before.schedule != after.schedule,
            // Its totals depend on every value.
            Self::Table(..) => {
                let rest = |row: &'_ NoteRow| (row.title.clone(), row.tags.clone(), row.pinned);
                is_filtered || values || place || rest(before) != rest(after)
            }
            Self::List { order, .. } => {
                let is_sorted = match order.by {
                    SortKey::Updated => updated,
                    SortKey::Created => false,
                    SortKey::Title => before.title != after.title,
                    SortKey::Column => place,
                    SortKey::Property(_) => values,
                };
                is_filtered || is_sorted || before.pinned != after.pinned
            }
        }
    }
}
