//! What a workspace has besides notes: boards, tags, properties, views and members. Menus choose from these.

use chrono::{DateTime, Utc};
use domain::{Board, BoardLink, Column, ColumnId, Member, Membership, NoteId, Property, PropertyKind, SavedView, Tag};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::platform::{error::AppError, session};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// The boards, without their cards.
    pub boards: Vec<Board>,
    /// Each with the number of its notes.
    pub tags: Vec<(Tag, usize)>,
    pub properties: Vec<Property>,
    pub views: Vec<SavedView>,
    pub members: Vec<Member>,
    /// All the workspaces that this person belongs to.
    pub workspaces: Vec<Membership>,
    /// The note of each unread notice.
    pub unread: Vec<NoteId>,
    /// `None` until it is loaded.
    pub has_model: Option<bool>,
    /// For an admin: why the local model is not running.
    #[serde(default)]
    pub local_problem: Option<String>,
    /// Whether any note or tag is hidden from AI.
    pub hides_anything: bool,
    /// Which MCP client last looked at this person's screen in the past day, and when.
    pub last_look: Option<(String, DateTime<Utc>)>,
}

impl Catalog {
    pub fn provide() {
        provide_context(RwSignal::new(Self::default()));
    }

    /// The sidebar loads it, and fills this in the browser only.
    pub fn get() -> RwSignal<Self> {
        expect_context()
    }

    pub fn column(&self, id: ColumnId) -> Option<(&BoardLink, &Column)> {
        self.boards.iter().find_map(|board| Some((&board.link, board.column(id)?)))
    }

    /// Whether assigning has a use here.
    pub fn has_people(&self) -> bool {
        self.members.len() > 1 || self.properties.iter().any(|property| property.kind == PropertyKind::Person)
    }

    /// A member's name, or the email address itself if it is not a member's.
    pub fn name_of(&self, email: &str) -> String {
        self.members
            .iter()
            .find(|member| member.person.email == email)
            .map_or(email, |member| &member.person.name)
            .to_owned()
    }

    pub fn workspace_name(&self) -> String {
        self.workspaces.iter().find(|own| session::is_current(own.id)).map(|own| own.name.clone()).unwrap_or_default()
    }

    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().map(|(tag, _)| tag).find(|tag| same_name(&tag.name, name))
    }
}

/// Close enough for the screen. The server has the last word on which names are the same.
pub fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

#[server(input = Json)]
pub async fn load_catalog() -> Result<Catalog, AppError> {
    let ((store, actor), assistant) = (request::signed_in()?, request::assistant());
    let (boards, tags, properties, views) =
        futures::try_join!(store.boards(&actor), store.tags(&actor), store.properties(&actor), store.views(&actor))?;
    let (hides_anything, last_look) = futures::try_join!(store.hides_anything(&actor), store.last_look(&actor))?;
    let (members, workspaces, unread) =
        futures::try_join!(store.members(&actor), store.workspaces(&actor), store.inbox(&actor, true))?;
    let unread = unread.iter().map(|notice| notice.note.id).collect();
    let has_model = Some(assistant.models().name().await?.is_some());
    let local_problem = match assistant.models().local_problem() {
        Some(problem) if store.must_be_admin(&actor).await.is_ok() => Some(problem.to_owned()),
        _ => None,
    };
    Ok(Catalog {
        boards,
        tags,
        properties,
        views,
        members,
        workspaces,
        unread,
        has_model,
        local_problem,
        hides_anything,
        last_look,
    })
}
