//! The people in a workspace, and the links that let others in.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{BoardRef, InvitationId, NoteId, UserId, WorkspaceId};

/// What filters and tools call the caller, and nobody.
pub const ME: &str = "me";
pub const NOBODY: &str = "none";

/// Names the workspace that a browser last showed.
pub const WORKSPACE_COOKIE: &str = "sidelong_workspace";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum Role {
    Owner,
    Editor,
    Viewer,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Person {
    pub id: UserId,
    pub name: String,
    pub email: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    pub person: Person,
    pub role: Role,
}

/// One of a person's workspaces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    pub id: WorkspaceId,
    pub name: String,
    pub role: Role,
    /// Whose it is, if it is somebody else's and the person has another of the same name.
    #[serde(default)]
    pub owner: Option<String>,
}

impl Membership {
    /// What follows its name, to tell it from that other.
    pub fn suffix(&self) -> String {
        self.owner.as_ref().map(|owner| format!(" ({owner})")).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Invitation {
    pub id: InvitationId,
    pub role: Role,
    pub expires_at: DateTime<Utc>,
    /// How many more people it lets in.
    pub uses: i32,
    /// The address that it is mailed to.
    pub sent_to: Option<String>,
}

/// What an invitation says to whoever holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub workspace: String,
    pub from: String,
    pub role: Role,
    /// Somebody without an account may create one.
    pub admits: bool,
    /// The role that the reader has there already.
    #[serde(default)]
    pub held: Option<Role>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shared {
    Note(NoteId),
    Board(BoardRef),
}

/// A link that shows one note or board to anybody.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Share {
    pub what: Shared,
    pub secret: String,
    /// Empty for the workspace board.
    pub title: String,
    pub by: String,
    /// The link lasts only while this person may write here.
    pub maker: UserId,
    /// False while its note is in the trash, or its board is deleted.
    pub works: bool,
}

/// What the live socket tells a tab, besides patches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// The number of the workspace's latest change.
    pub change: i64,
    /// Advances with whatever concerns this person alone.
    pub personal: u64,
    /// `None` once they are signed out or no longer a member.
    pub role: Option<Role>,
}

impl Offer {
    /// Whether accepting gives the reader anything.
    pub fn is_gain(&self) -> bool {
        self.held.is_none_or(|held| self.role.allows_more_than(held))
    }
}

impl Role {
    pub fn allows_more_than(self, other: Self) -> bool {
        (self as u8) < other as u8
    }
}

impl Shared {
    pub fn note(self) -> Option<NoteId> {
        match self {
            Self::Note(id) => Some(id),
            Self::Board(board) => board.note(),
        }
    }
}
