//! How much of the assistant a workspace may use, and how much it has.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{PlanId, WorkspaceId};

/// `None` is no limit.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Plan {
    pub id: PlanId,
    pub name: String,
    /// In a month.
    pub messages: Option<i64>,
    /// In a month, read and written together.
    pub tokens: Option<i64>,
    /// Tool calls in one turn.
    pub steps: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Amount {
    pub messages: i64,
    pub tokens: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Messages,
    Tokens,
}

/// Of one workspace in one month.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Usage {
    pub workspace: WorkspaceId,
    pub name: String,
    /// The email address of its first owner.
    pub owner: String,
    pub members: i64,
    pub plan: Option<Plan>,
    pub used: Amount,
}

/// A calendar month in UTC, which is the same for every member of a workspace.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Month(NaiveDate);

impl Month {
    pub fn of(instant: DateTime<Utc>) -> Self {
        Self(instant.date_naive().with_day(1).expect("every month has a first day"))
    }

    pub fn first_day(self) -> NaiveDate {
        self.0
    }

    pub fn end(self) -> DateTime<Utc> {
        (self.0 + Months::new(1)).and_time(NaiveTime::MIN).and_utc()
    }
}
