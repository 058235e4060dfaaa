//! Who a page is for, and in which workspace. Both hold for the page's life: changing either loads a new one.

use domain::{Role, UserId, WORKSPACE_COOKIE, WorkspaceId};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::browser;

#[derive(Clone, Serialize, Deserialize)]
pub struct Here {
    pub user: UserId,
    pub workspace: WorkspaceId,
    pub role: Role,
    pub is_admin: bool,
}

impl Here {
    /// `None` for somebody who is not signed in.
    pub fn get() -> Option<Self> {
        #[cfg(feature = "ssr")]
        {
            let store::Login { actor, is_admin, .. } = crate::server::caller().ok()?.login.ok()?;
            Some(Self { user: actor.user, workspace: actor.workspace, role: actor.role, is_admin })
        }
        #[cfg(not(feature = "ssr"))]
        {
            static PAGE: std::sync::OnceLock<Option<Here>> = std::sync::OnceLock::new();
            PAGE.get_or_init(|| {
                serde_json::from_slice(document().document_element()?.get_attribute("data-here")?.as_bytes()).ok()
            })
            .clone()
        }
    }
}

pub fn is_me(user: UserId) -> bool {
    Here::get().is_some_and(|here| here.user == user)
}

pub fn is_current(workspace: WorkspaceId) -> bool {
    Here::get().is_some_and(|here| here.workspace == workspace)
}

/// These three only decide what is offered. The store decides what is allowed.
pub fn may_write() -> bool {
    Here::get().is_none_or(|here| here.role != Role::Viewer)
}

pub fn is_owner() -> bool {
    Here::get().is_some_and(|here| here.role == Role::Owner)
}

pub fn is_admin() -> bool {
    Here::get().is_some_and(|here| here.is_admin)
}

/// Goes before each path under `/api`, so that this tab stays in its workspace whatever other tabs do.
pub fn prefix() -> String {
    Here::get().map(|here| format!("/w/{}", here.workspace)).unwrap_or_default()
}

pub fn board_of(workspace: WorkspaceId) -> String {
    format!("/board?workspace={workspace}")
}

/// Has a reload, or a new tab, open in the workspace of the tab that was used last.
pub fn keep_remembering() {
    let remember = || _ = Here::get().map(|here| browser::set_cookie(WORKSPACE_COOKIE, here.workspace.as_str()));
    Effect::new(remember);
    browser::listen(leptos::ev::focus, move |_| remember());
    browser::listen(leptos::ev::beforeunload, move |_| remember());
}
