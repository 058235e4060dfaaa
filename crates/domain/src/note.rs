use chrono::{DateTime, Utc, serde::ts_microseconds};
use serde::{Deserialize, Serialize};

use crate::{BoardLink, ColumnId, FileId, NamedValue, NoteId, PropertyValue, Schedule, UserId};

/// Everything about a note but its body. A board sends thousands, so what is empty stays off the wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteSummary {
    pub id: NoteId,
    pub title: String,
    /// The first words of the body, as plain text.
    pub excerpt: String,
    pub tags: Vec<Tag>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<NamedValue>,
    /// Present when the note is a card.
    pub card: Option<Placement>,
    /// The note that it is under. A card has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<NoteLink>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Schedule,
    /// Only a replica knows these.
    #[serde(skip)]
    pub badges: Badges,
    #[serde(default, skip_serializing_if = "is_default")]
    pub checklist: Checklist,
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_board: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trashed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub archived: bool,

    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Option<Hidden>,
    #[serde(with = "ts_microseconds")]
    pub created_at: DateTime<Utc>,
    #[serde(with = "ts_microseconds")]
    pub updated_at: DateTime<Utc>,
}

impl NoteSummary {
    /// Whether it is assigned to this person, or to nobody.
    pub fn concerns(&self, user: UserId) -> bool {
        self.assignees().next().is_none() || self.assignees().any(|other| other == user)
    }

    pub fn assignees(&self) -> impl Iterator<Item = UserId> {
        let people = self
            .properties
            .iter()
            .filter_map(|it| if let PropertyValue::People(all) = &it.value { Some(all) } else { None });
        people.flatten().map(|person| person.id)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Why AI cannot see a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Hidden {
    Itself,
    /// By one of its tags, or by a note that it is under or whose board it is on.
    Along,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub summary: NoteSummary,
    pub body: String,
    /// Advances with every save of the title or body.
    pub version: i64,
}

/// How many comments and files a note has, and the first of its pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Badges(pub i32, pub i32, pub Option<FileId>);

/// The checkboxes in a note's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Checklist {
    pub done: i32,
    pub total: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attachment {
    pub id: FileId,
    pub name: String,
    pub size: i64,
    /// The media type of a picture that browsers may show. Any other file is only ever downloaded.
    pub image_type: Option<String>,
}

impl Attachment {
    pub fn url(&self) -> String {
        // The name is only for the reader, and must not end a Markdown link.
        let name: String = self.name.chars().map(|c| if c.is_alphanumeric() || c == '.' { c } else { '-' }).collect();
        format!("/files/{}/{}", self.id, Some(name.trim_matches('.')).filter(|name| !name.is_empty()).unwrap_or("file"))
    }

    pub fn markdown(&self) -> String {
        let label = self.name.replace(['[', ']', '\\', '`', '*', '<', '>'], "");
        format!("{}[{label}]({})", if self.image_type.is_some() { "!" } else { "" }, self.url())
    }
}

/// Where a card sits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub board: BoardLink,
    pub column: ColumnId,
    pub column_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub finished: bool,
    /// When the card entered this column.
    #[serde(with = "ts_microseconds")]
    pub moved_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// From AI, along with every note that carries it.
    #[serde(default)]
    pub hidden: bool,
}

impl Tag {
    /// The colour that a new tag gets, by its name key.
    pub fn color_for(key: &str) -> &'static str {
        let hash = key.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        TAG_COLORS[(hash % TAG_COLORS.len() as u64) as usize]
    }

    pub fn new(name: &str, color: &str) -> Self {
        Self { name: name.to_owned(), color: color.to_owned(), hidden: false }
    }
}

pub const TAG_COLORS: [&str; 10] =
    ["blue", "green", "orange", "purple", "pink", "sky", "yellow", "red", "lime", "gray"];

/// Whether a title can stand between double brackets. A link to any other note holds its id.
pub fn is_linkable(title: &str) -> bool {
    !title.is_empty() && !title.contains(['[', ']', '|']) && title.len() <= 1_000
}
