//! Accounts, as their owners and as admins see them.

use chrono::{DateTime, Utc, Weekday};
use serde::{Deserialize, Serialize};

use crate::{Person, PlanId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub email: String,
    pub is_admin: bool,
    pub week_start: Weekday,
    pub has_password: bool,
    /// It can sign in through a provider.
    pub has_identity: bool,
}

/// A browser that is signed in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Device {
    pub id: i64,
    /// Such as "Firefox, Linux". Empty if it is not known.
    pub agent: String,
    pub address: String,
    pub used_at: DateTime<Utc>,
    pub is_this: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListedAccount {
    pub person: Person,
    pub is_admin: bool,
    pub workspaces: i64,
    pub seen_at: Option<DateTime<Utc>>,
}

/// Who may create an account, besides those whom an admin invites.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum SignUp {
    Closed,
    /// Whoever the single sign-on provider knows.
    Provider,
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Admissions {
    pub sign_up: SignUp,
    /// What a new workspace gets.
    pub plan: Option<PlanId>,
}
