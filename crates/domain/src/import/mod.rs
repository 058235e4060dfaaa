//! What a person chooses before an import, and what is said of it afterwards.

mod problem;
#[cfg(feature = "server")]
mod records;
mod remark;

pub use problem::*;
#[cfg(feature = "server")]
pub use records::*;
pub use remark::*;
use serde::{Deserialize, Serialize};

use crate::{Error, NoteId, PropertyKind};

/// The property that holds where a note lay among folders.
pub const FOLDER_PROPERTY: &str = "Folder";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportChoices {
    /// How to read 03/04/2026, if the file does not settle it.
    pub day_first: Option<bool>,
    /// How to read 1,250, if the file does not settle it.
    pub decimal_comma: Option<bool>,
    /// By the name of a table's column. The others go by their names.
    pub roles: Vec<(String, ColumnRole)>,
    /// Whether a table's first row names its columns.
    pub has_header: Option<bool>,
    /// Of text and names that are not UTF-8, by its name in the WHATWG Encoding Standard.
    pub encoding: Option<String>,
    /// By [`MappedPerson::key`], the address of the member who that is. It is empty for nobody.
    pub people: Vec<(String, String)>,
    /// The file's one board takes the place of the empty workspace board.
    pub as_workspace_board: bool,
    /// The property for due dates that a file gives no name, as Trello's and a task's.
    pub due_name: Option<String>,
}

impl ImportChoices {
    pub fn due_name(&self) -> &str {
        self.due_name.as_deref().unwrap_or("Due")
    }
}

/// What a table's column becomes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColumnRole {
    Title,
    Text,
    Status,
    Tags,
    Property,
    /// A text property, whatever its values look like.
    Verbatim,
    Skip,
}

impl ColumnRole {
    pub const ALL: [Self; 7] =
        [Self::Title, Self::Text, Self::Status, Self::Tags, Self::Property, Self::Verbatim, Self::Skip];

    pub fn name(self) -> &'static str {
        ["title", "text", "status", "tags", "property", "verbatim", "skip"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MappedColumn {
    pub name: String,
    pub role: ColumnRole,
    /// If it becomes a property.
    pub kind: Option<PropertyKind>,
    pub example: String,
}

/// An assignee or a comment's author in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MappedPerson {
    /// Their address, or their name if the file has no more.
    pub key: String,
    pub name: String,
    /// The address of the member who they are here.
    pub member: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportReport {
    /// The note that owns the file's one board.
    pub board: Option<NoteId>,
    pub title: String,
    /// The page that shows what came in.
    pub path: String,
    /// All that are new: cards, notes off any board, and those that own a board.
    pub notes: usize,
    pub boards: usize,
    pub columns: usize,
    pub cards: usize,
    pub off_board: usize,
    /// Cards that came in archived. `cards` and `off_board` do not count them.
    #[serde(default)]
    pub archived: usize,
    /// The notes that were made to stand for folders. No other number counts them.
    #[serde(default)]
    pub folders: usize,
    pub files: usize,
    /// Notes that the workspace had already, and that were left as they are.
    pub known: usize,
    pub remarks: Vec<Remark>,
    /// What to undo. There is none in a preview, or if nothing was new.
    pub change: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportPreview {
    pub report: ImportReport,
    /// Of the first few notes.
    pub titles: Vec<String>,
    /// Empty unless the file is one table.
    pub mapping: Vec<MappedColumn>,
    pub people: Vec<MappedPerson>,
    pub questions: Vec<Ambiguity>,
    pub may_be_workspace_board: bool,
}

/// One line of the answer to an import that asks for progress.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportNews {
    Percent(u8),
    Done(ImportReport),
    Failed(Error),
}
