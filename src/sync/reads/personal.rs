use chrono::{DateTime, Utc};
use domain::{ColumnId, Member, Membership, NoteId, UserId};
use serde::{Deserialize, Serialize};

/// What a page knows that no patch tells of.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Personal {
    pub user: Option<UserId>,
    /// All the workspaces that this person belongs to.
    pub workspaces: Vec<Membership>,
    /// The log does not tell of their names.
    pub members: Vec<Member>,
    pub collapsed: Vec<ColumnId>,
    #[serde(default)]
    pub favourites: Vec<NoteId>,
    /// The note of each unread notice.
    pub unread: Vec<NoteId>,
    /// In days after Monday.
    #[serde(default)]
    pub week_start: u8,
    /// The zone and the language that the server has for this person, with a space between.
    #[serde(default)]
    pub locale: String,
    pub has_model: bool,
    /// For an admin: why the local model is not running.
    pub local_problem: Option<String>,
    /// Which MCP client last looked at this person's screen in the past day, and when.
    pub last_look: Option<(String, DateTime<Utc>)>,
    /// Another number means that a backup was restored, and that change numbers start over.
    pub generation: i64,
    /// The fingerprint of the server's site.
    pub build: String,
}
