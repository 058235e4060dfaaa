//! What an export reads from a workspace.

use serde::{Deserialize, Serialize};

use crate::{Attachment, Comment, Note, NoteId};

#[derive(Clone, Debug, PartialEq)]
pub struct ExportedNote {
    pub note: Note,
    /// The note that each link is bound to, by the link's name key.
    pub links: Vec<(String, NoteId)>,
    pub files: Vec<Attachment>,
    pub comments: Vec<Comment>,
}

/// Enough to give a note its file name.
#[derive(Clone, Debug)]
pub struct NoteOutline {
    pub id: NoteId,
    pub title: String,
    pub folder: String,
    pub parent: Option<NoteId>,
}

/// These two are part of the export's format, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportedBoard {
    /// `None` for the workspace board.
    pub owner: Option<NoteId>,
    pub columns: Vec<ExportedColumn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportedColumn {
    pub name: String,
    /// If a person has set it.
    pub finished: Option<bool>,
    pub wip_limit: Option<u32>,
    pub cards: Vec<NoteId>,
}
