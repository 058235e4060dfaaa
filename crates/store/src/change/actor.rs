//! Who is calling the store.

use chrono::Weekday;
use domain::{Error, Membership, RequestKey, Result, Role, Through, TurnId, UserId, WorkspaceId};

pub(crate) fn weekday(days_after_monday: i16) -> Weekday {
    Weekday::try_from(days_after_monday as u8).unwrap_or(Weekday::Mon)
}

/// Who is acting, where, and through what.
#[derive(Clone, Debug, PartialEq)]
pub struct Actor {
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub role: Role,
    pub surface: Surface,
    /// False for viewers, and for callers that were granted reading only.
    pub may_write: bool,
    /// A program that was granted the notes that are hidden from AI.
    pub sees_hidden: bool,
    pub request_key: Option<RequestKey>,
    /// The write is rolled back, and fails with a proposal that lists what it would have done.
    pub dry_run: bool,
    /// The fingerprint of an approved proposal. A dry run that still has this fingerprint is committed.
    pub approved: Option<u64>,
    pub week_start: Weekday,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    App,
    Command,
    /// Writes are refused once the turn has ended, been stopped or lost its lease.
    Chat(TurnId),
    /// An MCP client or a script, by its connection's name.
    Mcp(String),
}

impl Actor {
    pub(crate) fn new(user: UserId, workspace: WorkspaceId, role: Role, surface: Surface) -> Self {
        Self {
            user,
            workspace,
            role,
            surface,
            may_write: role != Role::Viewer,
            sees_hidden: false,
            request_key: None,
            dry_run: false,
            approved: None,
            week_start: Weekday::Mon,
        }
    }

    /// The same person in another of their workspaces.
    pub fn within(&self, workspace: &Membership) -> Self {
        Self { week_start: self.week_start, ..Self::new(self.user, workspace.id, workspace.role, self.surface.clone()) }
    }

    /// The same actor with an idempotency key, which makes a write safe to send twice.
    pub fn with_key(&self, key: RequestKey) -> Self {
        Self { request_key: Some(key), ..self.clone() }
    }

    pub fn through(&self, surface: Surface) -> Self {
        Self { surface, ..self.clone() }
    }

    /// Whether a model may be acting. Notes and tags that are hidden from AI are then not found.
    pub fn is_ai(&self) -> bool {
        self.is_program() && !self.sees_hidden
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.surface, Surface::Chat(_) | Surface::Mcp(_))
    }

    pub(crate) fn must_be_person(&self) -> Result<()> {
        if self.is_program() { Err(Error::Forbidden) } else { Ok(()) }
    }
}

impl Surface {
    /// The surface as the change log stores it.
    pub(crate) fn label(&self) -> String {
        let through = match self {
            Self::App => Through::App,
            Self::Command => Through::Command,
            Self::Chat(_) => Through::Chat,
            Self::Mcp(client) => Through::Client(client.clone()),
        };
        through.label()
    }

    pub(crate) fn turn(&self) -> Option<TurnId> {
        if let Self::Chat(turn) = self { Some(*turn) } else { None }
    }
}
