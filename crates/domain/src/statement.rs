//! What the server says in a turn, from typed results. The browser words it in the reader's language.
//!
//! Conversations store these types as JSON, so a new field needs a default.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{BoardLink, ColumnId, Criterion, NoteId, NoteLink, NoteSummary, PropertyValue};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Statement {
    Tasks(TaskList),
    Cards(CardList),
    /// The words of a note that an answer rests on.
    Passage {
        note: NoteLink,
        text: String,
    },
    Question(Question),
    NotInNotes,
    /// With the words that were taken to name one.
    NoSuchCard(String),
    /// A change was asked for, and no card fits its description.
    NothingMatches(Vec<Criterion>),
    /// These were as the message wanted them.
    AlreadySo(Vec<NoteLink>),
    NoChecklist(NoteLink),
    NothingToUndo,
    /// The message did not ask for a change, or took one back.
    LeftAlone,
    ReadOnly,
    /// The message points at a note that is hidden from AI.
    Hidden,
    /// In the tool's words.
    Refused(String),
    Today(NaiveDate),
    Welcome,
    /// What the assistant can do.
    Help,
}

/// The pending cards of a board, and what was left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskList {
    pub board: BoardLink,
    pub cards: Vec<ShownCard>,
    /// `cards` may hold fewer.
    pub total: usize,
    /// Each finished column that has cards, with their number.
    pub finished: Vec<(String, usize)>,
    pub hidden_by_filters: usize,
    /// Set when `cards` are only the asker's: how many are others', and how many are nobody's.
    pub not_own: Option<(usize, usize)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardList {
    pub criteria: Vec<Criterion>,
    /// Set when `cards` are the first in this order.
    pub ranking: Option<Ranking>,
    pub cards: Vec<ShownCard>,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ranking {
    Earliest,
    Latest,
    MostUrgent,
    Oldest,
    Newest,
}

/// A card or a plain note, as an answer shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownCard {
    pub id: NoteId,
    pub title: String,
    /// With its name.
    pub column: Option<(ColumnId, String)>,
    pub finished: bool,
    pub trashed: bool,
    /// With the property's name.
    pub due: Option<(String, NaiveDate)>,
    /// Its other short values, such as a priority or an assignee.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub about: Unclear,
    /// Drawn as buttons. A typed reply works too.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unclear {
    /// With how many fit, which may be more than are offered.
    Card(usize),
    Title,
    Text,
    Column,
    Day,
    Person,
    Tag,
    Value,
    /// What to do with these notes.
    Action(Vec<NoteLink>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Card(ShownCard),
    /// Every card that fits, with their number.
    All(usize),
    Day(NaiveDate),
    /// Of a column, person, tag or option.
    Name(String),
    Finish,
    Trash,
    /// Make a card with this title.
    Add(String),
    Nothing,
}

const MOST_VALUES: usize = 3;
const LONGEST_VALUE: usize = 40;

impl ShownCard {
    /// `due` names the property that holds due dates.
    pub fn of(note: &NoteSummary, due: Option<&str>) -> Self {
        let due = note.properties.iter().find_map(|named| {
            Some((named.name.clone(), named.value.day().filter(|_| Some(named.name.as_str()) == due)?))
        });
        let values = (note.properties.iter())
            .filter(|named| matches!(named.value, PropertyValue::Text(_) | PropertyValue::People(_)))
            .map(|named| named.value.to_string())
            .filter(|value| value.len() <= LONGEST_VALUE);
        Self {
            id: note.id,
            title: note.title.clone(),
            column: note.card.as_ref().map(|card| (card.column, card.column_name.clone())),
            finished: note.card.as_ref().is_some_and(|card| card.finished),
            trashed: note.trashed,
            due,
            values: values.take(MOST_VALUES).collect(),
        }
    }
}

impl Statement {
    /// Those that it lists as its answer.
    pub fn cards(&self) -> &[ShownCard] {
        match self {
            Self::Tasks(TaskList { cards, .. }) | Self::Cards(CardList { cards, .. }) => cards,
            _ => &[],
        }
    }
}
