//! What MCP clients may do for a person.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::ConnectionId;

/// A token, or a client that signed in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub id: ConnectionId,
    pub name: String,
    pub signed_in: bool,
    pub may_write: bool,
    pub sees_screen: bool,
    pub sees_hidden: bool,
    /// By name.
    pub workspaces: Vec<String>,
    pub created_at: DateTime<Utc>,
    pub expires_at: Option<DateTime<Utc>>,
    pub expired: bool,
    /// To the minute.
    pub used_at: Option<DateTime<Utc>>,
    /// When it last asked what is on screen.
    pub looked_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Permissions {
    pub may_write: bool,
    pub sees_screen: bool,
    /// Notes that are hidden from AI, through the HTTP API only.
    #[serde(default)]
    pub sees_hidden: bool,
}

/// What every model is told, beside the task definition. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Instructions {
    pub own: String,
    /// From the workspace's owner. These win.
    pub workspace: String,
}
