//! One question, the screen that it is asked on, and what a right answer does.

use chrono::{DateTime, Utc};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Set {
    Tuned,
    Untuned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Tasks,
    ThisNote,
    TheseCards,
    Filters,
    Dates,
    Edits,
    SmallTalk,
    Orders,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub kind: Kind,
    /// A file in `workspaces/`, whose language the question is in.
    pub workspace: String,
    pub ask: String,
    #[serde(default)]
    pub screen: Screen,
    #[serde(default = "noon")]
    pub now: DateTime<Utc>,
    #[serde(default = "lisbon")]
    pub zone: String,

    /// The tools that may do the work, with "none" if no call is needed. A task question has `get_board`.
    #[serde(default)]
    pub tools: Vec<String>,
    /// The notes that the last read must find, no more and no fewer, and that the answer must name.
    pub finds: Option<Vec<String>>,
    /// The answer has each of these. `|` separates ways of saying one.
    #[serde(default)]
    pub says: Vec<String>,
    #[serde(default)]
    pub never: Vec<String>,
    /// No other row may differ afterwards.
    #[serde(default)]
    pub changes: Vec<Change>,
}

/// Notes go by title. The default is the workspace board.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    pub list: bool,
    pub board: Option<String>,
    /// As in a page's address.
    pub filters: String,
    pub note: Option<String>,
    pub selected: Vec<String>,
}

/// `rows.rs` has the form of a row.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    /// Its title beforehand. Without one, it is a new row.
    pub of: Option<String>,
    #[serde(default)]
    pub gains: Vec<String>,
    /// Only the lines with these words may go.
    #[serde(default)]
    pub loses: Vec<String>,
}

impl Set {
    pub fn cases(self) -> Vec<Case> {
        #[derive(Deserialize)]
        struct File {
            case: Vec<Case>,
        }
        crate::seed::read::<File>(if self == Self::Tuned { "tuned" } else { "untuned" }).case
    }
}

impl Case {
    pub fn label(&self) -> String {
        format!("{:?}, {}: {}", self.kind, self.workspace, self.ask)
    }
}

fn noon() -> DateTime<Utc> {
    "2026-03-10T12:00:00Z".parse().unwrap()
}

fn lisbon() -> String {
    "Europe/Lisbon".to_owned()
}
