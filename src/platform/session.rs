//! Who a page is for, and in which workspace. Both are fixed for the page's life: changing either loads a new page.

use domain::{Role, UserId, WORKSPACE_COOKIE, WorkspaceId};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::browser;
#[cfg(feature = "ssr")]
use super::request;

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub role: Role,
    pub is_admin: bool,
}

impl Session {
    /// `None` for somebody who is not signed in.
    pub fn get() -> Option<Self> {
        #[cfg(feature = "ssr")]
        {
            let store::Login { actor, is_admin, .. } = request::caller().ok()?.login.ok()?;
            Some(Self { user: actor.user, workspace: actor.workspace, role: actor.role, is_admin })
        }
        #[cfg(not(feature = "ssr"))]
        {
            // During an upgrade this may be a page of the other build, so the attribute keeps its name.
            static PAGE: std::sync::OnceLock<Option<Session>> = std::sync::OnceLock::new();
            PAGE.get_or_init(|| {
                serde_json::from_slice(document().document_element()?.get_attribute("data-here")?.as_bytes()).ok()
            })
            .clone()
        }
    }
}

pub fn is_me(user: UserId) -> bool {
    Session::get().is_some_and(|session| session.user == user)
}

pub fn is_current(workspace: WorkspaceId) -> bool {
    Session::get().is_some_and(|session| session.workspace == workspace)
}

/// These three only decide what is offered. The store decides what is allowed.
pub fn may_write() -> bool {
    Session::get().is_none_or(|session| session.role != Role::Viewer)
}

pub fn is_owner() -> bool {
    Session::get().is_some_and(|session| session.role == Role::Owner)
}

pub fn is_admin() -> bool {
    Session::get().is_some_and(|session| session.is_admin)
}

/// Goes before each path under `/api`, so that this tab stays in its workspace whatever other tabs do.
pub fn api_prefix() -> String {
    Session::get().map(|session| format!("/w/{}", session.workspace)).unwrap_or_default()
}

pub fn board_url(workspace: WorkspaceId) -> String {
    format!("/board?workspace={workspace}")
}

/// Remembers this tab's workspace, so that a reload or a new tab opens in it.
pub fn remember_workspace() {
    let remember =
        || _ = Session::get().map(|session| browser::set_cookie(WORKSPACE_COOKIE, session.workspace.as_str()));
    Effect::new(remember);
    browser::listen(leptos::ev::focus, move |_| remember());
    browser::listen(leptos::ev::beforeunload, move |_| remember());
}
