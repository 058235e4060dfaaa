//! The earlier versions of a note's text.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// One person's run of saves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// That of the run's first save, which stays the same while the run goes on.
    pub number: i64,
    /// An email address, unless the account is gone.
    pub author: Option<String>,
    /// Those who wrote it together with the author.
    pub others: Vec<String>,
    pub by_assistant: bool,
    pub saved_at: DateTime<Utc>,
}

/// A stretch of the difference between two texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Difference {
    Same(String),
    Added(String),
    Removed(String),
    /// So many lines are not shown.
    Skipped(usize),
}
