//! The neutral records that a file is read into, and what is said of an import afterwards.

use std::fmt;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{NamedValue, NoteId, Tag, limits};

/// A note that owns a board, with everything that came in the same file.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedBoard {
    pub note: ImportedNote,
    pub columns: Vec<ImportedColumn>,
    pub off_board: Vec<ImportedNote>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedColumn {
    pub name: String,
    pub cards: Vec<ImportedNote>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedNote {
    /// What the note was called where it came from, such as `trello:5e20e0dc…`.
    pub origin: Option<String>,
    pub title: String,
    pub body: String,
    /// A tag with no colour gets one.
    pub tags: Vec<Tag>,
    pub properties: Vec<NamedValue>,
    pub created_at: Option<DateTime<Utc>>,
    pub updated_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportReport {
    pub board: NoteId,
    pub title: String,
    pub columns: usize,
    pub cards: usize,
    pub off_board: usize,
    pub remarks: Vec<Remark>,
}

/// Something that did not come in as it stood in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Remark {
    ChecklistWithoutCard { name: String },
    CommentWithoutCard { text: String },
    CardWithoutList { title: String },
    UnreadableDate { title: String, value: String },
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChecklistWithoutCard { name } => {
                write!(f, "Skipped the checklist \"{name}\": its card is not in the file.")
            }
            Self::CommentWithoutCard { text } => {
                write!(f, "Skipped the comment \"{text}\": its card is not in the file.")
            }
            Self::CardWithoutList { title } => {
                write!(f, "Kept \"{title}\" off the board: its list is not in the file.")
            }
            Self::UnreadableDate { title, value } => {
                write!(f, "Kept the date \"{value}\" of \"{title}\" as text: it is not an ISO 8601 date.")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum ImportProblem {
    #[error("The file is empty.")]
    EmptyFile,
    #[error("The file is over the limit of {} MB.", limits::IMPORT_BYTES >> 20)]
    TooLarge,
    #[error("The file is not JSON. In Trello, open the board's menu and choose Export as JSON.")]
    NotJson,
    #[error("The file ends too early; its download may have been cut. Export it again.")]
    Truncated,
    #[error("The JSON is damaged at line {line}, column {column}.")]
    Damaged { line: usize, column: usize },
    #[error("The file is JSON, but not a Trello board export: it has no lists and cards.")]
    NotTrello,
    #[error("The value at {path} is not what a Trello export has there.")]
    UnexpectedValue { path: String },
    #[error("The board has no lists and no cards, so there is nothing to import.")]
    NothingToImport,
}
