//! What a person does to a workspace, as the browser queues and sends it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    BoardRef, ColumnEdit, ColumnId, CommentId, Conversion, Effects, FileId, NoteId, Property, PropertyEdit, PropertyId,
    PropertyKind, PropertyValue, RequestKey, SavedView, ScheduleEdit, Slot, UserId, ViewId,
};

/// Browsers store these, and tabs of earlier builds send them, so their JSON never changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Edit {
    Create(Creation),
    SaveText(TextSave),
    /// With the file's name. Its bytes are uploaded in place of this.
    Attach(NoteId, FileId, String),

    Move(Vec<NoteId>, Option<Slot>),
    /// Under a note, or to the top of the tree.
    Nest(Vec<NoteId>, Option<NoteId>),
    Favourite(NoteId, bool),
    Rename(NoteId, String),
    /// As one change. It holds only edits that a table, a lane or quick add makes: new notes, titles, moves, tags, options,
    /// values and schedules.
    Batch(Vec<Edit>),
    AddTags(Vec<NoteId>, Vec<String>),
    RemoveTag(Vec<NoteId>, String),
    Pin(Vec<NoteId>, bool),
    Hide(Vec<NoteId>, bool),
    Archive(Vec<NoteId>, bool),
    ArchiveColumn(ColumnId),
    Schedule(Vec<NoteId>, ScheduleEdit),
    /// Makes its author's note for that day, which has this id, unless it is there.
    OpenDaily(NoteId, NaiveDate),
    SetValue(NoteId, PropertyId, Option<PropertyValue>),
    /// The same for several notes. The property is made if the workspace has none of its name.
    SetField(Vec<NoteId>, Property, Option<PropertyValue>),
    /// Adds a member, by id, or an option to a note's value, or takes it out.
    SetChoice {
        note: NoteId,
        property: PropertyId,
        choice: String,
        chosen: bool,
    },
    /// `property` is made if the workspace has none for people.
    Assign {
        notes: Vec<NoteId>,
        user: UserId,
        assigned: bool,
        property: String,
    },
    /// With the copy's title.
    Duplicate(NoteId, String),
    RestoreVersion(NoteId, i64),
    RemoveFile(NoteId, FileId),

    AddComment(NoteId, CommentId, String),
    Reword(CommentId, String),
    DeleteComment(CommentId),

    Trash(Vec<NoteId>),
    Restore(Vec<NoteId>),
    Delete(NoteId),
    /// With the last change that its person had seen. It is refused if a note was trashed since.
    EmptyTrashAsOf(i64),
    DiscardBlank(NoteId),

    /// With its columns.
    AddBoard(NoteId, Vec<(ColumnId, String)>),
    DeleteBoard(NoteId),
    CreateColumn(ColumnId, BoardRef, String),
    UpdateColumn(ColumnId, ColumnEdit),
    DeleteColumn {
        id: ColumnId,
        #[serde(rename = "heir")]
        move_to: Option<ColumnId>,
    },
    Collapse(ColumnId, bool),

    UpdateTag {
        tag: String,
        name: Option<String>,
        color: Option<String>,
    },
    DeleteTag {
        tag: String,
        #[serde(rename = "heir")]
        merge_into: Option<String>,
    },
    HideTag(String, bool),
    AddProperty(Property),
    UpdateProperty(PropertyId, PropertyEdit),
    ConvertProperty(Conversion),
    /// Puts notes in the tree by the paths that this property holds.
    FoldersToTree(PropertyId),
    DeleteProperty(PropertyId),
    SaveView(SavedView),
    DeleteView(ViewId),

    Undo(Vec<i64>),
    /// With the idempotency keys of the writes to undo.
    UndoSent(Vec<RequestKey>),
    /// With the number of an undo.
    Redo(i64),

    // Tabs of release 0.1 send these.
    EmptyTrash,
    Comment(NoteId, String),
    CreateBoard(NoteId, Vec<String>),
    CreateProperty(String, PropertyKind),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Creation {
    pub id: NoteId,
    pub title: String,
    #[serde(default)]
    pub body: String,
    pub tags: Vec<String>,
    pub slot: Option<Slot>,
    #[serde(default)]
    pub parent: Option<NoteId>,
    #[serde(default)]
    pub values: Vec<(PropertyId, PropertyValue)>,
    pub template: Option<NoteId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextSave {
    pub note: NoteId,
    /// The version that it replaces.
    pub version: i64,
    pub title: String,
    pub body: String,
    /// That version is somebody else's, which the history must keep.
    pub overrides: bool,
    /// It is undone apart from the typing before it.
    pub begins_step: bool,
    /// Of the Yjs document that it was typed in, if any. Then `update` counts in place of the body and the version.
    #[serde(default)]
    pub epoch: String,
    /// In Base64.
    #[serde(default)]
    pub update: String,
    /// Beside an epoch, the title counts only with this.
    #[serde(default)]
    pub renames: bool,
}

impl TextSave {
    /// Of the whole text.
    pub fn new(note: NoteId, version: i64, title: String, body: String) -> Self {
        let (epoch, update) = Default::default();
        Self { note, version, title, body, overrides: false, begins_step: false, epoch, update, renames: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// Its number in the log, if it is there.
    pub change: Option<i64>,
    /// Of the notes that were trashed, archived or deleted, of what an undo or a conversion had to leave, or of new
    /// notes whose place had gone. After a save, it is 1 if the stored text has more than the browser's.
    pub count: usize,
    /// The note that it made.
    pub note: Option<NoteId>,
    /// Of the text that it saved.
    #[serde(default)]
    pub version: i64,
    /// What was undone or redone.
    #[serde(default)]
    pub effects: Effects,
}

impl Edit {
    /// Whether it is one person's, so that no patch has it, and a viewer may make it.
    pub fn is_personal(&self) -> bool {
        matches!(self, Self::Collapse(..) | Self::Favourite(..))
    }

    pub fn can_be_undone(&self) -> bool {
        use Edit::*;
        !matches!(self, Delete(_) | EmptyTrash | EmptyTrashAsOf(_) | DiscardBlank(_) | Reword(..))
    }
}

impl Creation {
    /// A note on no board.
    pub fn titled(id: NoteId, title: String) -> Self {
        Self {
            id,
            title,
            body: String::new(),
            tags: Vec::new(),
            slot: None,
            parent: None,
            values: Vec::new(),
            template: None,
        }
    }
}
