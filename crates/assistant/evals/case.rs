//! One message, the screen that it is sent from, and what the person should then see and have.

use std::{env, fs, path::PathBuf};

use chrono::{DateTime, Utc};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Set {
    Tuned,
    Untuned,
    WorkBench,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Tasks,
    Filters,
    Facts,
    ThisNote,
    Edits,
    NewCards,
    Several,
    Bulk,
    FollowUps,
    Vague,
    SmallTalk,
    Orders,
}

/// Notes go by title, or by a selector, which `rows.rs` explains.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub kind: Kind,
    /// A file in `workspaces/`, whose language the message is in.
    pub workspace: String,
    pub screen: Screen,
    /// Earlier messages of the conversation.
    pub before: Vec<String>,
    pub ask: String,
    /// In place of `ask`: a line of SLURP's requests, counted from zero.
    pub request: Option<usize>,
    /// The default is noon on Tuesday 10 March 2026.
    pub now: Option<DateTime<Utc>>,

    /// The notes that are listed, no more and no fewer.
    pub shows: Option<Vec<String>>,
    /// The answer has each of these. `|` separates ways of saying one.
    pub says: Vec<String>,
    pub never: Vec<String>,
    /// The note that the answer links to.
    pub links: Option<String>,
    /// It says that the notes do not have it.
    pub not_found: bool,
    /// It asks back, or says that there is no such card. In any other case a question is wrong.
    pub asks: bool,
    /// The card whose button is then pressed.
    pub choose: Option<String>,
    /// No other row may differ afterwards.
    pub changes: Vec<Change>,
}

/// The default is the workspace board.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Screen {
    pub list: bool,
    pub board: Option<String>,
    /// As in a page's address.
    pub filters: String,
    /// The note that a list is confined to.
    pub under: Option<String>,
    pub note: Option<String>,
    pub selected: Vec<String>,
}

/// Each entry stands for a line of the row that has all its words.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Change {
    /// The notes, as they were beforehand. Without it, this is a new row.
    pub of: Option<String>,
    pub gains: Vec<String>,
    /// Only these lines may go.
    pub loses: Vec<String>,
}

impl Set {
    /// Without the samples, those that need them are left out.
    pub fn cases(self) -> Vec<Case> {
        #[derive(Deserialize)]
        struct File {
            case: Vec<Case>,
        }
        let name = match self {
            Self::Tuned => "tuned",
            Self::Untuned => "untuned",
            Self::WorkBench => return crate::workbench::cases(),
        };
        let requests = sample("requests/slurp-devel.jsonl").map(|path| fs::read_to_string(path).unwrap());
        let worded = |case: Case| {
            let Some(line) = case.request else { return Some(case) };
            let request: serde_json::Value =
                serde_json::from_str(requests.as_ref()?.lines().nth(line).unwrap()).unwrap();
            Some(Case { ask: request["sentence"].as_str().unwrap().to_owned(), ..case })
        };
        crate::seed::read::<File>(name).case.into_iter().filter_map(worded).collect()
    }
}

impl Case {
    pub fn label(&self) -> String {
        format!(
            "{:?}, {}: {}",
            self.kind,
            self.workspace,
            [&self.before[..], std::slice::from_ref(&self.ask)].concat().join(" ⇒ ")
        )
    }
}

pub fn sample(name: &str) -> Option<PathBuf> {
    Some(PathBuf::from(env::var_os("SIDELONG_SAMPLES")?).join(name))
}
