//! One edit, as the device stores it. Every later build must be able to read this.

use domain::{Applied, Edit, Error, RequestKey, TabId, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::platform::{error::AppError, session};

pub const FORMAT: u32 = 1;

pub type Outcome = Result<Applied, AppError>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    /// The idempotency key, under which any tab may send it any number of times.
    pub key: RequestKey,
    pub workspace: WorkspaceId,
    /// The page that made it.
    pub tab: TabId,
    /// In milliseconds since 1970. It orders the entries, so no two of a tab are the same.
    pub made_at: f64,
    /// What it is, in words. Those cannot be worked out once its note has gone.
    pub label: String,
    pub edit: Edit,
    /// The server's answer as it came: whether it was a yes, and its JSON.
    pub answer: Option<(bool, String)>,
    #[serde(skip)]
    pub outcome: Option<Outcome>,
    /// It has had to wait for the server.
    #[serde(skip)]
    pub is_delayed: bool,
}

impl Entry {
    /// `None` for an entry of a later build that this one cannot send.
    pub fn read(json: &str) -> Option<Self> {
        let entry = serde_json::from_slice::<Self>(json.as_bytes()).ok().filter(|entry| entry.format <= FORMAT)?;
        Some(Self { outcome: entry.answer.as_ref().and_then(read_answer), ..entry })
    }

    pub fn is_waiting(&self) -> bool {
        self.outcome.is_none()
    }

    pub fn refusal(&self) -> Option<&AppError> {
        self.outcome.as_ref()?.as_ref().err()
    }

    pub fn is_here(&self) -> bool {
        session::is_current(self.workspace)
    }
}

/// `None` if it is not from Sidelong.
pub fn read_answer((is_yes, json): &(bool, String)) -> Option<Outcome> {
    match is_yes {
        true => serde_json::from_slice(json.as_bytes()).ok().map(Ok),
        false => serde_json::from_slice::<Error>(json.as_bytes()).ok().map(|error| Err(error.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_of_format_1_opens_and_one_of_a_later_format_is_left_alone() {
        let json = r#"{"format":1,"key":"aaaaaaaaaa","workspace":"bbbbbbbbbb","tab":"cccccccccc","made_at":1.5,"label":"Rent",
            "edit":{"AddComment":["dddddddddd","eeeeeeeeee","Paid"]},"answer":[false,"\"NotFound\""]}"#;
        let entry = Entry::read(json).unwrap();
        assert!(matches!(&entry.edit, Edit::AddComment(_, _, text) if text == "Paid"));
        assert_eq!(entry.refusal(), Some(&AppError(Error::NotFound)));
        assert!(Entry::read(&json.replace(r#""format":1"#, r#""format":2"#)).is_none());
    }
}
