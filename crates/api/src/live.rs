//! Tells a tab that there is news. The tab then reloads what it shows, through the usual checks. It is a WebSocket
//! because browsers allow only six HTTP/1.1 connections to a host.

use std::time::Duration;

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use domain::{Error, News, Role, WorkspaceId, limits};
use store::Store;
use tokio::{
    sync::{Semaphore, SemaphorePermit, watch},
    time::interval,
};

use crate::{Api, Caller, Refusal, admission, login::login_in};

/// Under the minute after which proxies close a quiet connection. The login is checked this often too.
const REPEAT_EVERY: Duration = Duration::from_secs(25);

static TABS: Semaphore = Semaphore::const_new(limits::LIVE_TABS);

struct Listener {
    _place: SemaphorePermit<'static>,
    store: Store,
    token: String,
    workspace: WorkspaceId,
    changes: watch::Receiver<i64>,
    personal: watch::Receiver<i64>,
}

pub fn tabs() -> usize {
    limits::LIVE_TABS - TABS.available_permits()
}

pub async fn connect(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let actor = caller.actor()?;
    let Ok(_place) = TABS.try_acquire() else { return Ok(admission::busy()) };
    let (changes, personal) = (api.notifications.changes(&actor).await?, api.notifications.person(&actor));
    let listener =
        Listener { _place, store: api.store, token: caller.token, workspace: actor.workspace, changes, personal };
    Ok(upgrade
        .read_buffer_size(256)
        .max_message_size(256)
        .on_upgrade(async |socket| _ = listener.announce(socket).await))
}

impl Listener {
    /// Until the tab leaves, the database is away, or the person is shut out.
    async fn announce(mut self, mut socket: WebSocket) -> Option<()> {
        let mut timer = interval(REPEAT_EVERY);
        timer.reset();
        let mut news = News { change: 0, personal: 0, role: self.role().await? };
        loop {
            news.change = if news.role.is_some() { *self.changes.borrow_and_update() } else { 0 };
            socket.send(Message::text(serde_json::to_string(&news).ok()?)).await.ok()?;
            news.role?;
            tokio::select! {
                biased;
                heard = self.personal.changed() => {
                    heard.ok()?;
                    (news.personal, news.role) = (news.personal + 1, self.role().await?);
                }
                _ = timer.tick() => news.role = self.role().await?,
                message = socket.recv() => if !matches!(message, Some(Ok(Message::Ping(_) | Message::Pong(_)))) { return None },
                changed = self.changes.changed() => changed.ok()?,
            }
        }
    }

    /// The outer `None` is a failure to find out.
    async fn role(&self) -> Option<Option<Role>> {
        match login_in(&self.store, &self.token, self.workspace).await {
            Ok(login) => Some(Some(login.actor.role)),
            Err(error) => matches!(error, Error::SignedOut | Error::NotFound).then_some(None),
        }
    }
}
