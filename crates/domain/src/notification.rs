//! What is sent to people outside the app, and what they have chosen to get.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{InvitationId, NoteLink, NoticeKind};

/// It waits in the database as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notification {
    Notice {
        kind: NoticeKind,
        note: NoteLink,
        /// The name of who caused it.
        author: Option<String>,
        /// The comment's first words.
        text: Option<String>,
        is_late: bool,
    },
    /// The first cards of each kind, each list with the number of them all.
    Digest {
        overdue: (Vec<String>, usize),
        today: (Vec<String>, usize),
    },
    Test,
    /// Its link is made when it is sent, so that no secret waits in the queue.
    Invitation(InvitationId),
    /// Likewise.
    PasswordReset,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channels {
    pub mail: bool,
    pub digest: bool,
}

/// Where a browser takes push messages, and the keys that they are encrypted for, in Base64url.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PushTarget {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

/// The mail that could not be sent yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MailBacklog {
    pub waiting: i64,
    pub since: DateTime<Utc>,
    pub problem: String,
}

/// A secret address at which calendars read due dates.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Feed {
    pub secret: String,
    /// Empty for its person's own cards.
    pub name: String,
}
