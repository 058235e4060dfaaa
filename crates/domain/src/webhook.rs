//! Addresses that are told of changes to notes.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{BoardRef, WebhookId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WebhookEvent {
    Created,
    Changed,
    Moved,
    Finished,
    Trashed,
    Commented,
}

impl WebhookEvent {
    pub const ALL: [Self; 6] =
        [Self::Created, Self::Changed, Self::Moved, Self::Finished, Self::Trashed, Self::Commented];

    pub fn name(self) -> &'static str {
        ["created", "changed", "moved", "finished", "trashed", "commented"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WebhookSettings {
    pub url: String,
    pub events: Vec<WebhookEvent>,
    /// Without one, every note counts.
    pub board: Option<BoardRef>,
    /// Notes that are hidden from AI count too.
    pub sees_hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    pub id: WebhookId,
    pub settings: WebhookSettings,
    pub waiting: i64,
    /// Why the oldest waiting delivery last failed.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WebhookDelivery {
    pub id: i64,
    /// Such as `note.moved`.
    pub event: String,
    pub title: Option<String>,
    pub created_at: DateTime<Utc>,
    pub is_waiting: bool,
    pub attempts: i32,
    /// Of the last attempt.
    pub problem: Option<String>,
}
