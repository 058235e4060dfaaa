use domain::{RequestKey, TurnId, UserId, WorkspaceId};

/// Who is acting, where, and through what.
#[derive(Clone, Debug, PartialEq)]
pub struct Actor {
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub role: Role,
    pub surface: Surface,
    /// False for viewers, and for callers that were granted reading only.
    pub may_write: bool,
    pub request_key: Option<RequestKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Role {
    Owner,
    Editor,
    Viewer,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Surface {
    App,
    Command,
    /// Writes are refused once the turn has ended, been stopped or lost its lease.
    Chat(TurnId),
    /// With the client's name.
    Mcp(String),
}

impl Actor {
    pub(crate) fn new(user: UserId, workspace: WorkspaceId, role: Role, surface: Surface) -> Self {
        Self { user, workspace, role, surface, may_write: role != Role::Viewer, request_key: None }
    }

    /// The same actor, making a write that is safe to send twice.
    pub fn with_key(&self, key: RequestKey) -> Self {
        Self { request_key: Some(key), ..self.clone() }
    }

    pub fn through(&self, surface: Surface) -> Self {
        Self { surface, ..self.clone() }
    }
}

impl Surface {
    /// As the log stores it.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::App => "app".to_owned(),
            Self::Command => "command".to_owned(),
            Self::Chat(_) => "chat".to_owned(),
            Self::Mcp(client) => format!("mcp:{client}"),
        }
    }

    pub(crate) fn turn(&self) -> Option<TurnId> {
        if let Self::Chat(turn) = self { Some(*turn) } else { None }
    }
}
