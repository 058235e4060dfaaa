//! Creating notes and cards. Each shows at once, and waits in local storage until the server has it.

use chrono::DateTime;
use domain::{NoteId, NoteSummary, RequestKey, Slot};
use futures::{FutureExt, future::LocalBoxFuture};
use leptos::{ev::MouseEvent, prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use crate::{
    app_state::AppState,
    browser,
    fault::Fault,
    live::Live,
    ui::{Icon, Toasts},
};

const KEPT_AS: &str = "new:";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Creation {
    pub id: NoteId,
    pub title: String,
    #[serde(default)]
    pub body: String,
    /// A note made under a tag filter gets those tags, or it would vanish as it appears.
    tags: Vec<String>,
    slot: Option<Slot>,
    /// The same on every page that sends it, so it is created once.
    key: RequestKey,
    /// Orders the creations that a later page finds.
    made_at: f64,
}

impl Creation {
    pub fn new(title: String, tags: Vec<String>, slot: Option<Slot>) -> Self {
        // Pasted lines are made within one millisecond, so those already waiting break the tie.
        let made_at = js_sys::Date::now() + browser::kept_under::<Self>(KEPT_AS).len() as f64;
        Self {
            id: NoteId::from_random(browser::random),
            title,
            body: String::new(),
            tags,
            slot,
            key: RequestKey::from_random(browser::random),
            made_at,
        }
    }

    /// What to show until the server has answered.
    pub fn summary(&self) -> NoteSummary {
        NoteSummary {
            id: self.id,
            title: self.title.clone(),
            excerpt: String::new(),
            tags: Vec::new(),
            properties: Vec::new(),
            card: None,
            checklist: Default::default(),
            has_board: false,
            pinned: false,
            trashed: false,
            hidden: None,
            created_at: DateTime::UNIX_EPOCH,
            updated_at: DateTime::UNIX_EPOCH,
        }
    }

    /// `None` if it was refused.
    pub fn send(self, live: Live) -> LocalBoxFuture<'static, Option<()>> {
        let kept_as = format!("{KEPT_AS}{}", self.id);
        browser::keep(&kept_as, &self);
        live.write(move |_| create_note(self.clone())).inspect(move |_| browser::forget(&kept_as)).boxed_local()
    }

    /// Sends what an earlier page could not.
    pub fn resume(live: Live, toasts: Toasts) {
        Effect::new(move || {
            let mut waiting: Vec<Self> =
                browser::kept_under(KEPT_AS).into_iter().map(|(_, creation)| creation).collect();
            waiting.sort_by(|a, b| a.made_at.total_cmp(&b.made_at));
            for creation in waiting {
                let (name, sent) = (creation.title.clone(), creation.send(live));
                spawn_local(async move {
                    if sent.await.is_none() {
                        toasts.error(text!(note.not_created, name));
                    }
                });
            }
        });
    }
}

#[component]
pub fn NewNoteButton() -> impl IntoView {
    let app = AppState::get();
    // The second click of a double-click makes nothing.
    let create = move |event: MouseEvent| {
        if event.detail() <= 1 {
            new_note(app)
        }
    };
    view! { <button class="button primary writes" on:click=create>{Icon::Plus.draw()} {text!(note.new)}</button> }
}

/// Opens it at once. It goes again if it is closed with nothing in it.
pub fn new_note(app: AppState) {
    open_new(app, Creation::new(String::new(), app.address.filters.get_untracked().tags, None));
}

pub fn create_titled(app: AppState, title: String) {
    open_new(app, Creation::new(title, Vec::new(), None));
}

fn open_new(app: AppState, creation: Creation) {
    if !crate::here::may_write() {
        return app.toasts.error(text!(team.read_only));
    }
    app.drafts.newborn.set_value(Some(creation.summary()));
    app.address.open_note(Some(creation.id));
    spawn_local(creation.send(app.live).map(drop));
}

#[server(input = Json)]
async fn create_note(creation: Creation) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let Creation { id, title, body, tags, slot, key, .. } = creation;
    store
        .create_note(
            &actor.with_key(key),
            store::NewNote { id: Some(id), title, body, tags, slot, ..Default::default() },
        )
        .await?;
    Ok(())
}
