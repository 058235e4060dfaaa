//! Listens for patches, and for news of this person's access and of the server itself.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use domain::{Error, News, Role};
use futures::{
    StreamExt,
    future::{Either, select},
};
use gloo_net::websocket::{Message, futures::WebSocket};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

use super::{live::AFTER_LEAVING, reads::load_personal, replica::Rows};
use crate::platform::{
    device,
    error::AppError,
    session::{self, Session},
    url_state::UrlState,
};

/// The server repeats itself every 25 seconds. A socket that is silent for longer has died without closing.
const SILENCE_MILLIS: u32 = 40_000;
/// The patch for an edit that has been answered is fetched, if the socket has not brought it in this time.
const PATIENCE_MILLIS: u32 = 250;

pub fn keep_in_step(rows: Rows, url_state: UrlState) {
    Effect::new(move || {
        spawn_local(listen(rows));
        spawn_local(confirm_edits(rows));
    });
    let refresh = move |_: &(), _: Option<&()>, _| spawn_local(refresh(rows));
    Effect::watch(move || rows.live.refreshed.track(), refresh, false);
    // After an upgrade the tab goes on working, and takes the new build when its person goes somewhere else.
    let upgrade = move |_: &_, _: Option<&_>, _| {
        if rows.personal.read_untracked().build != device::build() && !rows.live.offline.get_untracked() {
            spawn_local(async move {
                // The router changes the address only once the new page is drawn.
                TimeoutFuture::new(0).await;
                rows.live.settle().await;
                device::reload_once();
            });
        }
    };
    Effect::watch(move || url_state.path.get(), upgrade, false);
}

async fn listen(rows: Rows) {
    let origin = window().location().origin().unwrap_or_default().replacen("http", "ws", 1);
    let mut failures = 0;
    loop {
        let (since, user) = (rows.confirmed.read_untracked().change, rows.reader.user);
        if let Ok(socket) =
            WebSocket::open(&format!("{origin}{}/api/live?since={since}&as={user}", session::api_prefix()))
            && follow(rows, socket).await
        {
            failures = 0;
        } else {
            // Behind a proxy that passes no WebSockets, this is what keeps the tab current.
            refresh(rows).await;
        }
        rows.live.pause(failures).await;
        failures += 1;
    }
}

/// Until it closes. Returns whether it had anything to say.
async fn follow(rows: Rows, mut socket: WebSocket) -> bool {
    let mut personal = None;
    while let Either::Left((Some(Ok(message)), _)) = select(socket.next(), TimeoutFuture::new(SILENCE_MILLIS)).await {
        rows.live.still_here().await;
        match message {
            Message::Bytes(json) => match serde_json::from_slice(&json).map(|patch| rows.take_patch(patch)) {
                Ok(true) => {}
                Ok(false) => _ = rows.catch_up().await,
                Err(_) => device::reload_once(),
            },
            Message::Text(json) => {
                let Ok(news) = serde_json::from_slice::<News>(json.as_bytes()) else { continue };
                follow_role(rows, news.role).await;
                if personal.replace(news.personal) != Some(news.personal) {
                    rows.live.refresh();
                    rows.live.retry();
                }
            }
        }
    }
    personal.is_some()
}

/// Somebody who is only signed out keeps their page, which says so.
async fn follow_role(rows: Rows, role: Option<Role>) {
    match role {
        Some(role) if Session::get().is_some_and(|session| session.role != role) => rows.live.leave(None).await,
        Some(_) => {}
        None => refresh(rows).await,
    }
}

async fn refresh(rows: Rows) {
    // Several may be under way, and their answers may come in any order.
    static ASKED: AtomicU32 = AtomicU32::new(0);
    static LATEST_TAKEN: AtomicU32 = AtomicU32::new(0);

    let ticket = ASKED.fetch_add(1, Relaxed);
    let personal = load_personal().await;
    if ticket < LATEST_TAKEN.load(Relaxed) {
        return;
    } else if personal.is_ok() {
        LATEST_TAKEN.store(ticket, Relaxed);
    }
    rows.live.heard(personal.as_ref().err());
    rows.live.still_here().await;
    match personal {
        // Somebody else has signed in to this browser.
        Ok(personal) if personal.user != Some(rows.reader.user) => rows.live.leave(None).await,
        Ok(personal) if personal.generation != rows.personal.read_untracked().generation => rows.start_over().await,
        Ok(personal) => {
            let workspaces: Vec<_> = personal.workspaces.iter().map(|workspace| workspace.id).collect();
            rows.take_personal(personal);
            device::keep_replicas(workspaces.into_iter()).await;
            _ = rows.catch_up().await;
        }
        Err(AppError(Error::NotFound)) => {
            rows.forget_workspace().await;
            rows.live.leave(Some(AFTER_LEAVING)).await;
        }
        Err(_) => {}
    }
}

async fn confirm_edits(rows: Rows) {
    let is_behind = || rows.outbox.entries.read_untracked().iter().any(|entry| matches!(entry.outcome, Some(Ok(_))));
    loop {
        rows.live.until(&is_behind).await;
        TimeoutFuture::new(PATIENCE_MILLIS).await;
        rows.live.still_here().await;
        if is_behind() && rows.catch_up().await.is_err() {
            rows.live.pause(2).await;
        }
    }
}
