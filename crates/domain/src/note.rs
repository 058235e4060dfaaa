use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{BoardLink, ColumnId, NamedValue, NoteId};

/// Everything about a note but its body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteSummary {
    pub id: NoteId,
    pub title: String,
    /// The first words of the body, as plain text.
    pub excerpt: String,
    pub tags: Vec<Tag>,
    pub properties: Vec<NamedValue>,
    /// Present when the note is a card.
    pub card: Option<Placement>,
    pub has_board: bool,
    pub trashed: bool,
    pub created_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub summary: NoteSummary,
    pub body: String,
    /// Advances with every save of the title or body.
    pub version: i64,
}

/// Where a card sits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub board: BoardLink,
    pub column: ColumnId,
    pub column_name: String,
    pub finished: bool,
    /// When the card entered this column.
    pub moved_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteLink {
    pub id: NoteId,
    pub title: String,
}

impl From<&NoteSummary> for NoteLink {
    fn from(note: &NoteSummary) -> Self {
        Self { id: note.id, title: note.title.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotePage {
    pub notes: Vec<NoteSummary>,
    /// How many notes match, on all pages.
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    /// One of [`TAG_COLORS`].
    pub color: String,
}

pub const TAG_COLORS: [&str; 10] =
    ["blue", "green", "orange", "purple", "pink", "sky", "yellow", "red", "lime", "gray"];
