//! What Sidelong's own export holds beside its Markdown. Every later version reads it, so a new field needs a default.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use domain::{ExportedBoard, NoteId, PropertyKind, SavedView, Tag};
use serde::{Deserialize, Serialize};

/// Obsidian does not show a folder whose name begins with a dot.
pub const PATH: &str = ".sidelong/export.json";
pub const FORMAT: u32 = 1;
/// The keys of the front matter that are not properties.
pub const OWN_KEYS: [&str; 6] = ["title", "tags", "created", "updated", "board", "column"];
/// Marks an archived card, unless a property has this key.
pub const ARCHIVED_KEY: &str = "archived";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    pub tags: Vec<Tag>,
    pub properties: Vec<ListedProperty>,
    pub boards: Vec<ExportedBoard>,
    pub notes: Vec<ListedNote>,
    /// They are apart from `properties`, since release 0.1 knows no such type.
    #[serde(default)]
    pub relations: Vec<ListedRelation>,
    #[serde(default)]
    pub views: Vec<SavedView>,
    /// By the way it is written in front matter, each tag whose name Obsidian would refuse.
    #[serde(default)]
    pub tag_names: BTreeMap<String, String>,
    /// By address, the names of assignees and of comments' authors.
    #[serde(default)]
    pub people: BTreeMap<String, String>,
    /// The address of whoever made it. Other people's comments begin with their names.
    #[serde(default)]
    pub exporter: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ListedProperty {
    pub name: String,
    /// In the front matter. It differs from the name where that is one of [`OWN_KEYS`].
    pub key: String,
    pub kind: PropertyKind,
    pub options: Vec<String>,
    #[serde(default)]
    pub colors: Vec<(String, String)>,
    #[serde(default)]
    pub due: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct ListedRelation {
    pub name: String,
    /// In the front matter, where its notes are links.
    pub key: String,
    /// Notes, each with those that it relates to.
    pub values: Vec<(NoteId, Vec<NoteId>)>,
}

#[derive(Serialize, Deserialize)]
pub struct ListedNote {
    pub id: NoteId,
    pub path: String,
    #[serde(default)]
    pub parent: Option<NoteId>,
    pub moved_at: Option<DateTime<Utc>>,
    pub pinned: bool,
    #[serde(default)]
    pub archived: bool,
    pub hidden: bool,
    #[serde(default)]
    pub schedule: domain::Schedule,
    /// The path and the name of each.
    pub files: Vec<(String, String)>,
    pub comments: Vec<(DateTime<Utc>, String)>,
    /// The address for each of the comments.
    #[serde(default)]
    pub authors: Vec<Option<String>>,
}

pub fn byline(name: &str) -> String {
    format!("**{}:** ", crate::markdown::escape(name))
}
