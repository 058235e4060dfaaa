//! How a list or a board is filtered, sorted and laid out.

mod address;

use serde::{Deserialize, Serialize};

use crate::{BoardRef, Field, Moment, NoteId, Operator, ViewId, replica::Catalog};

/// The filters of `list_notes`, as a page holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewFilters {
    pub search: String,
    pub tags: Vec<String>,
    pub conditions: Vec<Condition>,
}

/// Things go by name, and periods stay words such as `today`, so that a saved view moves with the calendar.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    WithoutTag(String),
    /// A card passes in any one of the columns named.
    Column(String),
    WithoutColumn(String),
    Finished(bool),
    /// Without it, a board leaves archived cards out and a list has them.
    Archived(bool),
    /// Whether a list has cards too. It does unless it has no filters at all.
    Cards(bool),
    Templates(bool),
    /// Anywhere below this note in the tree.
    Under(NoteId),
    /// `me`, `none`, or a member's email address.
    Assignee(String),
    Property {
        name: String,
        operator: Operator,
        value: String,
    },
    Period(Moment, String),
}

/// All of a page's URL but its path, its page number and its open note.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub filters: ViewFilters,
    pub order: Order,
    pub table: bool,
    /// It is a calendar of the date in `group`. A table counts above this.
    pub calendar: Option<CalendarSpan>,
    /// What its new notes are made from.
    pub template: Option<NoteId>,
    /// The lanes of a board, or the groups of a table.
    pub group: Option<Field>,
    /// Those that were chosen, in order and beginning with the title. Without any, the notes' own are shown.
    pub fields: Vec<Field>,
    /// Of a table's columns, in pixels.
    pub widths: Vec<(Field, u16)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub by: SortKey,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SortKey {
    Updated,
    Created,
    Title,
    Column,
    Property(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SavedView {
    pub id: ViewId,
    /// The view that has none holds the fields of its board.
    pub name: String,
    /// `None` for the note list.
    pub board: Option<BoardRef>,
    /// A [`View`], as its URL has it.
    pub query: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CalendarSpan {
    Month,
    Week,
    Agenda,
}

impl CalendarSpan {
    pub const ALL: [Self; 3] = [Self::Month, Self::Week, Self::Agenda];

    pub fn name(self) -> &'static str {
        ["month", "week", "agenda"][self as usize]
    }
}

impl ViewFilters {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn shows_archive(&self) -> bool {
        self.conditions.contains(&Condition::Archived(true))
    }

    pub fn under(&self) -> Option<NoteId> {
        self.conditions.iter().find_map(|it| if let Condition::Under(id) = it { Some(*id) } else { None })
    }

    /// The notes that they name by id: to be under, or to relate to.
    pub fn notes(&self) -> impl Iterator<Item = NoteId> {
        self.conditions.iter().filter_map(|condition| match condition {
            Condition::Under(id) => Some(*id),
            Condition::Property { value, .. } => value.parse().ok(),
            _ => None,
        })
    }

    /// For the list. It is said only where it differs from what the other filters imply.
    pub fn show_cards(&mut self, wanted: bool) {
        self.conditions.retain(|condition| !matches!(condition, Condition::Cards(_)));
        self.conditions.extend((self.is_empty() == wanted).then_some(Condition::Cards(wanted)));
    }

    /// As the list of notes applies them.
    pub fn for_list(&self) -> Self {
        let mut filters = self.clone();
        filters.conditions.extend(self.is_empty().then_some(Condition::Cards(false)));
        filters
    }
}

impl Default for Order {
    fn default() -> Self {
        Self { by: SortKey::Updated, descending: true }
    }
}

impl SavedView {
    pub fn url(&self) -> String {
        let path = self.board.map_or_else(|| "/notes".to_owned(), BoardRef::path);
        format!("{path}?{}", self.query).trim_end_matches('?').to_owned()
    }
}

impl View {
    /// With its board's fields, widths and template, where it has none of its own.
    pub fn on_board(mut self, board: Option<BoardRef>, catalog: &Catalog) -> Self {
        let Some(own) = board.and_then(|board| catalog.own_view(board)) else { return self };
        let own = Self::from_query(&own.query);
        if self.fields.is_empty() {
            (self.fields, self.widths) = (own.fields, [self.widths, own.widths].concat());
        }
        self.template = self.template.or(own.template);
        self
    }

    /// As a table, as a calendar, or as neither. A calendar's date and the groups of the others do not carry over.
    pub fn lay_out(&mut self, (table, calendar): (bool, Option<CalendarSpan>)) {
        self.group = self.group.take().filter(|_| self.calendar.is_some() == calendar.is_some());
        (self.table, self.calendar) = (table, calendar);
    }
}
