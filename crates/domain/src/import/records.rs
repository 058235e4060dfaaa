//! The neutral records that every format is read into. A number in them is a place in one of [`Imported`]'s lists.

use std::{fs::File, ops::Range, sync::Arc};

use chrono::{DateTime, Utc};

use crate::{Ambiguity, FileId, MappedColumn, NoteId, PropertyKind, PropertyValue, Remark, Tag, View};

/// The file by which a backup is known.
pub const BACKUP_MANIFEST: &str = "sidelong-backup.json";

#[derive(Debug, Default)]
pub struct Imported {
    pub name: String,
    pub notes: Vec<ImportedNote>,
    pub boards: Vec<ImportedBoard>,
    /// A tag with no colour gets one.
    pub tags: Vec<Tag>,
    pub properties: Vec<ImportedProperty>,
    /// By a property's name, the colours of its options.
    pub colors: Vec<(String, Vec<(String, String)>)>,
    /// By a property's name, whether it is the due date.
    pub due: Vec<(String, bool)>,
    pub relations: Vec<ImportedRelation>,
    pub views: Vec<ImportedView>,
    pub files: Vec<ImportedFile>,
    /// The name of each person who is known by an address.
    pub names: Vec<(String, String)>,
    /// The address of whoever made the export.
    pub exporter: Option<String>,
    pub mapping: Vec<MappedColumn>,
    /// While there are any, it can only be previewed.
    pub questions: Vec<Ambiguity>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedNote {
    pub id: NoteId,
    /// What it is known by when it comes again, such as `trello:5e20e0dc…`.
    pub origin: String,
    pub title: String,
    pub body: String,
    pub tags: Vec<usize>,
    /// The note that it is under, unless it is a card.
    pub parent: Option<usize>,
    /// It stands for a folder, and is left out if nothing new is in that.
    pub is_folder: bool,
    /// It stands for a file that has only a name. A note with its origin is the same one only if they hold the same notes.
    pub is_known_by_contents: bool,
    /// People are given as choices, each an email address or a name.
    pub values: Vec<(usize, PropertyValue)>,
    /// The note that a name between double brackets means.
    pub links: Vec<(String, usize)>,
    pub files: Vec<usize>,
    pub comments: Vec<ImportedComment>,
    pub created_at: Option<DateTime<Utc>>,
    pub updated_at: Option<DateTime<Utc>>,
    pub moved_at: Option<DateTime<Utc>>,
    pub pinned: bool,
    pub archived: bool,
    pub hidden: bool,
    pub schedule: crate::Schedule,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedComment {
    pub at: DateTime<Utc>,
    pub text: String,
    /// An address. Without one, the comment is the importer's.
    pub author: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedBoard {
    pub owner: usize,
    /// It was a workspace's own, and becomes this one's if that is empty. Its owner only stands in.
    pub was_workspace_board: bool,
    pub columns: Vec<ImportedColumn>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedColumn {
    pub name: String,
    /// Without it, the name decides.
    pub finished: Option<bool>,
    pub wip_limit: Option<u32>,
    pub cards: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedProperty {
    pub name: String,
    pub kind: PropertyKind,
    /// For people, their addresses. For text, its values if they are few enough to join a select of the same name.
    pub options: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedRelation {
    pub name: String,
    /// Notes, each with those that it relates to.
    pub values: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedView {
    /// Empty for the fields of a board.
    pub name: String,
    /// The note that owns its board. A list has none.
    pub board: Option<usize>,
    /// The note that its notes must be under.
    pub under: Option<usize>,
    pub view: View,
}

#[derive(Debug)]
pub struct ImportedFile {
    pub id: FileId,
    pub name: String,
    /// Its bytes wait in this part of a scratch file.
    pub bytes: (Arc<File>, Range<u64>),
}

impl ImportedNote {
    pub fn new(origin: String, title: String, body: String) -> Self {
        let (tags, values, links, files, comments, created_at, updated_at, moved_at, pinned, archived, hidden) =
            Default::default();
        let id = NoteId::random();
        Self {
            id,
            origin,
            title,
            body,
            tags,
            parent: None,
            is_folder: false,
            is_known_by_contents: false,
            schedule: Default::default(),
            values,
            links,
            files,
            comments,
            created_at,
            updated_at,
            moved_at,
            pinned,
            archived,
            hidden,
        }
    }

    /// The origin of a note in Sidelong's own export.
    pub fn own_origin(id: NoteId) -> String {
        format!("sidelong:{id}")
    }
}

impl ImportedColumn {
    pub fn named(name: &str) -> Self {
        Self { name: crate::text::shorten(name, crate::limits::NAME - 8), ..Self::default() }
    }
}
