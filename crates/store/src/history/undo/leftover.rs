//! What an undo reports.

use serde::{Deserialize, Serialize};

/// A part of a change that an undo had to leave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leftover {
    pub change: i64,
    /// `note`, `column`, `tag` and so on, or `change` for all of one.
    pub subject: String,
    pub id: String,
    pub field: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    ChangedSince,
    /// A column cannot go, because it has cards.
    InUse,
    AlreadyUndone,
    /// It was deleted for good, or is not for this actor to change.
    OutOfReach,
}
