//! What the server sends to a replica, and how the replica holds it.

use std::{collections::HashMap, sync::Arc};

use chrono::{DateTime, Utc, serde::ts_microseconds};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    Attachment, Badges, Board, BoardLink, BoardRef, Checklist, Column, ColumnId, Comment, Field, Hidden, Lower, Member,
    NoteId, NoteLink, Property, PropertyId, PropertyKind, PropertyValue, SavedView, Schedule, Tag, note::is_default,
};

/// Cheap to clone, since each row is shared until it is changed.
#[derive(Clone, Default)]
pub struct Workspace {
    pub catalog: Arc<Catalog>,
    pub notes: HashMap<NoteId, Arc<NoteRow>>,
    pub texts: HashMap<NoteId, Arc<NoteText>>,
    pub details: HashMap<NoteId, Arc<Details>>,
    /// The columns that this reader has collapsed.
    pub collapsed: Vec<ColumnId>,
    /// This reader's, in the order in which they were added.
    pub favourites: Vec<NoteId>,
}

/// What a workspace has besides notes. It is the same for every member.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    pub name: String,
    /// The boards, with their totals and without their cards.
    #[serde(deserialize_with = "without_cards")]
    pub boards: Vec<Board>,
    /// Each note that has a board and is itself a card, with the board that it is on.
    pub nesting: Vec<(NoteId, BoardRef)>,
    /// Each with the number of its notes.
    pub tags: Vec<(Tag, usize)>,
    pub properties: Vec<Property>,
    pub views: Vec<SavedView>,
    pub members: Vec<Member>,
    /// Whether any note or tag is hidden from AI.
    pub hides_anything: bool,
}

/// A note without its text. The catalog has the rest of what it refers to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteRow {
    pub id: NoteId,
    pub title: String,
    pub excerpt: String,
    pub version: i64,
    pub tags: Vec<String>,
    /// As they are stored: people and notes are choices, each an id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<(PropertyId, PropertyValue)>,
    pub place: Option<CardPlace>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<NoteId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub badges: Badges,
    #[serde(default, skip_serializing_if = "is_default")]
    pub schedule: Schedule,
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
    /// The row is at least as new as this change.
    #[serde(skip)]
    pub read_at: i64,
    /// The last change at which a patch brought it, or [`NoteRow::PENDING`].
    #[serde(skip)]
    pub changed_at: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardPlace {
    pub column: ColumnId,
    pub position: String,
    #[serde(with = "ts_microseconds")]
    pub moved_at: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoteText {
    pub title: String,
    pub body: String,
    pub version: i64,
}

/// What only an open note shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// They are at least as new as this change.
    pub change: i64,
    pub attachments: Vec<Attachment>,
    pub backlinks: Vec<NoteLink>,
    pub missing_links: Vec<String>,
    /// Backlinks from the reader's other workspaces, each with that one's name.
    pub elsewhere: Vec<(NoteLink, String)>,
    /// Each with its HTML, which is empty until the server has rendered it.
    pub comments: Vec<(Comment, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoadedNote {
    pub row: NoteRow,
    /// Left out when the browser has it already.
    pub text: Option<NoteText>,
    pub details: Details,
    /// The notes above it, and the first of those that are under it or that a relation joins it to.
    #[serde(default)]
    pub family: Vec<NoteRow>,
}

/// The present state of all that the changes after `from`, up to `to`, have touched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Patch {
    pub from: i64,
    pub to: i64,
    /// Too much has changed to list, so every query must run again.
    pub reset: bool,
    pub notes: Vec<NoteRow>,
    pub gone: Vec<NoteId>,
    /// The notes whose details may have changed.
    pub outdated: Vec<NoteId>,
    pub catalog: Option<Catalog>,
    /// Without a catalog: the numbers of shown and archived cards in columns, and of notes with tags, where those may have changed.
    pub totals: Vec<(ColumnId, usize, usize)>,
    pub tag_counts: Vec<(String, usize)>,
}

impl NoteRow {
    /// Marks a row that shows an edit which the server has not confirmed.
    pub const PENDING: i64 = i64::MAX;

    pub fn column(&self) -> Option<ColumnId> {
        self.place.as_ref().map(|place| place.column)
    }

    pub fn position(&self) -> &str {
        self.place.as_ref().map_or("", |place| &place.position)
    }

    pub fn value(&self, property: PropertyId) -> Option<&PropertyValue> {
        self.values.iter().find(|(id, _)| *id == property).map(|(_, value)| value)
    }

    /// The notes that it may name: its parent, and whichever of its choices have the form of an id.
    pub fn references(&self) -> impl Iterator<Item = NoteId> {
        let choices = self.values.iter().flat_map(|(_, value)| match value {
            PropertyValue::Choices(choices) => &choices[..],
            _ => &[],
        });
        choices.filter_map(|choice| choice.parse().ok()).chain(self.parent)
    }

    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|tag| same_name(tag, name))
    }
}

impl Catalog {
    pub fn board(&self, id: BoardRef) -> Option<&Board> {
        self.boards.iter().find(|board| board.link.id == id)
    }

    pub fn column(&self, id: ColumnId) -> Option<(&BoardLink, &Column)> {
        self.boards.iter().find_map(|board| Some((&board.link, board.column(id)?)))
    }

    pub(super) fn column_mut(&mut self, id: ColumnId) -> Option<&mut Column> {
        self.boards.iter_mut().flat_map(|board| &mut board.columns).find(|column| column.id == id)
    }

    pub fn tag(&self, name: &str) -> Option<&Tag> {
        let tags = || self.tags.iter().map(|(tag, _)| tag);
        tags().find(|tag| tag.name == name).or_else(|| tags().find(|tag| same_name(&tag.name, name)))
    }

    pub fn property(&self, id: PropertyId) -> Option<&Property> {
        self.properties.iter().find(|property| property.id == id)
    }

    pub fn property_of(&self, field: &Field) -> Option<&Property> {
        let Field::Property(name) = field else { return None };
        self.properties.iter().find(|property| same_name(&property.name, name))
    }

    /// The date property that a calendar is of: the one that its address names, or else the likeliest.
    pub fn calendar_property(&self, field: Option<&str>) -> Option<&Property> {
        let dates = || self.properties.iter().filter(|it| it.kind == PropertyKind::Date);
        let named =
            field.and_then(|field| self.property_of(&Field::parse(field))).filter(|it| it.kind == PropertyKind::Date);
        named.or_else(|| dates().find(|it| it.is_due_date())).or_else(|| dates().next())
    }

    /// The views that people have saved, without those that only hold a board's fields.
    pub fn named_views(&self) -> impl Iterator<Item = &SavedView> {
        self.views.iter().filter(|view| !view.name.is_empty())
    }

    /// The view that holds the fields which were chosen for a board.
    pub fn own_view(&self, board: BoardRef) -> Option<&SavedView> {
        self.views.iter().find(|view| view.name.is_empty() && view.board == Some(board))
    }

    /// Whether assigning has a use here.
    pub fn has_people(&self) -> bool {
        self.members.len() > 1 || self.properties.iter().any(|property| property.kind == PropertyKind::Person)
    }

    /// A member's name, or the email address itself if it is not a member's.
    pub fn name_of(&self, email: &str) -> String {
        let member = self.members.iter().find(|member| member.person.email == email);
        member.map_or(email, |member| &member.person.name).to_owned()
    }

    /// The boards that lead to a note's board, the outermost first.
    pub fn trail(&self, board: BoardRef) -> Vec<BoardLink> {
        let outer = |inner: &BoardRef| Some(self.nesting.iter().find(|(id, _)| Some(*id) == inner.note())?.1);
        let boards = std::iter::successors(outer(&board), outer).take(crate::limits::BOARD_DEPTH);
        let mut trail: Vec<_> = boards.filter_map(|id| Some(self.board(id)?.link.clone())).collect();
        trail.reverse();
        trail
    }
}

/// Close enough for the screen. The server has the last word on which names are the same.
pub fn same_name(a: &str, b: &str) -> bool {
    a == b || a.lower() == b.lower()
}

/// Reads boards without the code that would read their cards, which the first load can do without.
fn without_cards<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Board>, D::Error> {
    #[derive(Deserialize)]
    struct Outline {
        link: BoardLink,
        columns: Vec<Heading>,
    }
    #[derive(Deserialize)]
    struct Heading {
        id: ColumnId,
        name: String,
        finished: bool,
        wip_limit: Option<u32>,
        total: usize,
        #[serde(default)]
        archived: usize,
    }
    let column = |Heading { id, name, finished, wip_limit, total, archived }| Column {
        id,
        name,
        finished,
        wip_limit,
        collapsed: false,
        total,
        hidden: 0,
        archived,
        cards: Vec::new(),
    };
    let boards = Vec::deserialize(deserializer)?.into_iter();
    Ok(boards
        .map(|Outline { link, columns }| Board { link, columns: columns.into_iter().map(column).collect() })
        .collect())
}
