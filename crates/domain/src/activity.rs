//! The change log, as people and models read it. Conversations store these types as JSON, so a new field needs a default.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{BoardLink, Difference, NoteId, Role};

/// One change. A run of typing counts as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub number: i64,
    /// The operation, such as `move_cards` or `undo`.
    pub action: String,
    /// An email address, unless the account is gone.
    pub author: Option<String>,
    pub through: Through,
    pub made_at: DateTime<Utc>,
    pub undone: bool,
    pub effects: Effects,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Through {
    App,
    Command,
    Chat,
    /// An MCP client, by name.
    Client(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects {
    pub first: Vec<Effect>,
    /// The change did more than these.
    pub more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub thing: Thing,
    /// What it is called now, or was called last.
    pub name: String,
    pub event: Event,
    /// A column's board, or the one that a card came to from elsewhere.
    pub board: Option<BoardLink>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Note(NoteId),
    Column,
    Tag,
    Property,
    View,
    Member,
    Instructions,
    Workspace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Created,
    Deleted,
    Renamed {
        from: String,
        to: String,
    },
    /// The text, from one version to another.
    Edited {
        from: i64,
        to: i64,
    },
    /// Into the column of this name, or off its board.
    Moved(Option<String>),
    /// Under the note of this title, or to the top of the tree.
    Nested(Option<String>),
    Reordered,
    Scheduled(crate::ScheduleEdit),
    Trashed(bool),
    Pinned(bool),
    Archived(bool),
    Hidden(bool),
    HasBoard(bool),
    Tagged(String, bool),
    Attached(String, bool),
    /// A comment came or went.
    Commented(bool),
    /// A member's new role. Without one they have gone.
    Role(Option<Role>),
    Value {
        property: String,
        value: Option<String>,
        #[serde(default)]
        is_number: bool,
    },
    /// A setting of something other than a note.
    Changed(String),
}

/// What a write would do, for a person to approve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub effects: Effects,
    /// Of the text, when it edits a note's.
    pub differences: Vec<Difference>,
    /// Of all that the write touches, listed or not. An approval holds for that and nothing else.
    #[serde(default)]
    pub fingerprint: u64,
    /// How often the same call has asked before. It asks again if what it would do has changed meanwhile.
    #[serde(default)]
    pub round: usize,
}

impl Proposal {
    /// What the answer to this question of a turn's step is stored under.
    pub fn decision_key(&self, step: usize) -> usize {
        /// Above the number of steps that a turn can have.
        const STEPS: usize = 1_000;
        step + self.round * STEPS
    }
}

impl Activity {
    /// Deleting for good cannot be taken back, and neither can editing a comment, or a change to the workspace or
    /// to its members.
    pub fn can_be_undone(&self) -> bool {
        let is_final = ["delete_notes", "empty_trash", "discard_blank", "edit_comment"];
        let is_of_team = self.action.ends_with("_workspace") || self.action.ends_with("_member");
        !self.undone && !is_of_team && !is_final.contains(&self.action.as_str())
    }
}

impl Through {
    /// As the log has it.
    pub fn label(&self) -> String {
        match self {
            Self::App => "app".to_owned(),
            Self::Command => "command".to_owned(),
            Self::Chat => "chat".to_owned(),
            Self::Client(name) => format!("mcp:{name}"),
        }
    }

    pub fn from_label(label: &str) -> Self {
        match label {
            "app" => Self::App,
            "command" => Self::Command,
            "chat" => Self::Chat,
            client => Self::Client(client.strip_prefix("mcp:").unwrap_or(client).to_owned()),
        }
    }
}
