//! The entries of the change log.
//!
//! Undo, the activity feed and visibility each match on all of them, so a new one does not compile until all three
//! handle it. The names of the variants are stored, and some SQL matches on them: never rename one.

use chrono::{DateTime, Utc};
use domain::{
    ColumnId, CommentId, FileId, NoteId, PropertyId, PropertyValue, Role, TagId, UserId, ViewId, WorkspaceId,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::row_fields::{ColumnField, Diff, PropertyField, TagField, ViewField};

/// Goes before a property's id, in the stored field of a note's value for it.
const VALUE_PREFIX: &str = "property:";

/// One field of one thing, before and after a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Note(NoteId, NoteField),
    Value(NoteId, PropertyId, Diff<Option<PropertyValue>>),
    Column(ColumnId, ColumnField),
    Tag(TagId, TagField),
    Property(PropertyId, PropertyField),
    View(ViewId, ViewField),
    Member(UserId, MemberField),
    Workspace(WorkspaceId, WorkspaceField),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "field", rename_all = "snake_case")]
pub enum NoteField {
    /// The number of the text's version. A note that had none before was created.
    Version(Diff<Option<i64>>),
    Title(Diff<Option<String>>),
    /// The number of the text's version, when its links were rewritten because their target was renamed.
    Relinked(Diff<i64>),
    Place(Diff<Option<Place>>),
    Parent(Diff<Option<NoteId>>),
    Tag(Diff<Option<TagId>>),
    Attachment(Diff<Option<FileId>>),
    Comment(Diff<Option<CommentId>>),
    /// Only says which comment was edited. Its earlier text is not kept.
    CommentText(Diff<Option<CommentId>>),
    Trashed(Diff<bool>),
    Pinned(Diff<bool>),
    Archived(Diff<bool>),
    Schedule(Diff<domain::Schedule>),
    HasBoard(Diff<bool>),
    Hidden(Diff<bool>),
    /// The note was deleted for good.
    Deleted(Diff<Option<bool>>),
}

/// Where a card is on a board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub column: ColumnId,
    pub position: String,
    /// When the card had entered a column that it has now left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "field", rename_all = "snake_case")]
pub enum MemberField {
    /// `None` is somebody who is not a member.
    Role(Diff<Option<Role>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "field", rename_all = "snake_case")]
pub enum WorkspaceField {
    Name(Diff<String>),
    Instructions(Diff<String>),
}

/// An entry as a row of `change_entries`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct StoredEntry {
    pub subject: String,
    pub subject_id: String,
    pub field: String,
    pub before: Value,
    pub after: Value,
}

impl Entry {
    /// Whether its subject did not exist before the change.
    pub fn is_creation(&self) -> bool {
        matches!(
            self,
            Self::Note(_, NoteField::Version(Diff { before: None, .. }))
                | Self::Column(_, ColumnField::Row(Diff { before: None, .. }))
                | Self::Tag(_, TagField::Row(Diff { before: None, .. }))
                | Self::Property(_, PropertyField::Row(Diff { before: None, .. }))
                | Self::View(_, ViewField::Row(Diff { before: None, .. }))
        )
    }

    pub fn to_stored(&self) -> StoredEntry {
        let (subject, id, mut json) = match self {
            Self::Note(id, field) => ("note", id.as_str(), json!(field)),
            Self::Value(id, property, Diff { before, after }) => {
                let field = format!("{VALUE_PREFIX}{property}");
                ("note", id.as_str(), json!({ "field": field, "before": before, "after": after }))
            }
            Self::Column(id, field) => ("column", id.as_str(), json!(field)),
            Self::Tag(id, field) => ("tag", id.as_str(), json!(field)),
            Self::Property(id, field) => ("property", id.as_str(), json!(field)),
            Self::View(id, field) => ("view", id.as_str(), json!(field)),
            Self::Member(id, field) => ("member", id.as_str(), json!(field)),
            Self::Workspace(id, field) => ("workspace", id.as_str(), json!(field)),
        };
        StoredEntry {
            subject: subject.to_owned(),
            subject_id: id.to_owned(),
            field: json["field"].as_str().unwrap_or_default().to_owned(),
            before: json["before"].take(),
            after: json["after"].take(),
        }
    }
}

impl StoredEntry {
    /// `None` for an entry that a later version wrote.
    pub(crate) fn parse(&self) -> Option<Entry> {
        let id = &self.subject_id;
        Some(match (self.subject.as_str(), self.field.strip_prefix(VALUE_PREFIX)) {
            ("note", Some(property)) => Entry::Value(id.parse().ok()?, property.parse().ok()?, self.typed()?),
            ("note", None) => Entry::Note(id.parse().ok()?, self.typed()?),
            ("column", _) => Entry::Column(id.parse().ok()?, self.typed()?),
            ("tag", _) => Entry::Tag(id.parse().ok()?, self.typed()?),
            ("property", _) => Entry::Property(id.parse().ok()?, self.typed()?),
            ("view", _) => Entry::View(id.parse().ok()?, self.typed()?),
            ("member", _) => Entry::Member(id.parse().ok()?, self.typed()?),
            ("workspace", _) => Entry::Workspace(id.parse().ok()?, self.typed()?),
            _ => return None,
        })
    }

    fn typed<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(json!({ "field": self.field, "before": self.before, "after": self.after })).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "aaaaaaaaaa";

    fn stored(subject: &str, field: &str, before: Value, after: Value) -> StoredEntry {
        StoredEntry { subject: subject.to_owned(), subject_id: ID.to_owned(), field: field.to_owned(), before, after }
    }

    #[test]
    fn every_entry_that_release_0_1_stores_is_read_and_stored_again_unchanged() {
        let place = json!({ "column": ID, "position": "i000000" });
        let left = json!({ "column": ID, "position": "i000001", "moved_at": "2026-03-10T09:00:00.123456Z" });
        let column = json!({
            "board": { "note": ID }, "name": "Done", "position": "i000000",
            "finished": true, "finished_by_hand": false, "wip_limit": null,
        });
        let cases = json!([
            ["note", "version", null, 1],
            ["note", "version", 1, 2],
            ["note", "title", null, "Rent"],
            ["note", "relinked", 1, 2],
            ["note", "place", null, place],
            ["note", "place", left, null],
            ["note", "tag", null, ID],
            ["note", "attachment", ID, null],
            ["note", "comment", null, ID],
            ["note", "comment_text", null, ID],
            ["note", "trashed", false, true],
            ["note", "pinned", false, true],
            ["note", "has_board", false, true],
            ["note", "hidden", true, false],
            ["note", "deleted", null, true],
            ["note", format!("property:{ID}"), { "number": 1.5 }, null],
            ["note", format!("property:{ID}"), { "date": "2026-03-10" }, { "choices": ["a"] }],
            ["column", "row", null, column],
            ["column", "name", "Doing", "Done"],
            ["column", "position", "i000000", "i000001"],
            ["column", "finished", false, true],
            ["column", "finished_by_hand", false, true],
            ["column", "wip_limit", null, 3],
            ["tag", "row", { "name": "work", "color": "red", "hidden": false }, null],
            ["tag", "name", "work", "job"],
            ["tag", "color", "red", "blue"],
            ["tag", "hidden", false, true],
            ["property", "row", null, { "id": ID, "name": "Size", "kind": "multi_select", "options": ["S"] }],
            ["property", "name", "Size", "Effort"],
            ["property", "options", ["S"], ["S", "M"]],
            ["view", "row", null, { "id": ID, "name": "Late", "board": "workspace", "query": "" }],
            ["view", "name", "Late", "Overdue"],
            ["view", "board", null, "workspace"],
            ["view", "query", "", "tag=work"],
            ["member", "role", "editor", null],
            ["workspace", "name", "Personal", "Home"],
            ["workspace", "instructions", "", "Be brief."],
        ]);
        let cases: Vec<(String, String, Value, Value)> = serde_json::from_value(cases).unwrap();
        for (subject, field, before, after) in cases {
            let stored = stored(&subject, &field, before, after);
            assert_eq!(stored.parse().map(|entry| entry.to_stored()), Some(stored));
        }
    }

    #[test]
    fn an_entry_of_a_later_version_is_not_mistaken_for_a_known_one() {
        assert_eq!(stored("note", "starred", json!(false), json!(true)).parse(), None);
        assert_eq!(stored("reminder", "row", json!(null), json!({})).parse(), None);
    }
}
