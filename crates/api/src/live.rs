//! Sends a tab the workspace's patches, and news of its person. It is a WebSocket because browsers allow only six
//! HTTP/1.1 connections to a host.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{
        OriginalUri, Query, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, header},
    response::Response,
};
use domain::{Error, News, Role, limits};
use serde::Deserialize;
use store::{Actor, Store};
use tokio::{
    sync::{Semaphore, SemaphorePermit, watch},
    time::interval,
};

use crate::{Api, Caller, Refusal, admission, feed::Feed, login::login_in};

/// Under the minute after which proxies close a quiet connection. The login is checked this often too.
const REPEAT_EVERY: Duration = Duration::from_secs(25);

static TABS: Semaphore = Semaphore::const_new(limits::LIVE_TABS);

struct Listener {
    _place: SemaphorePermit<'static>,
    store: Store,
    token: String,
    actor: Actor,
    changes: watch::Receiver<i64>,
    personal: watch::Receiver<i64>,
    audience: Audience,
}

enum Audience {
    /// With the last change that it was sent.
    Tab(Arc<Feed>, i64),
    /// A tab of release 0.1, whose calls have gone. It reloads, with its drafts, on being told of another role.
    EarlierTab,
    /// It is told the number of each change.
    Program,
}

#[derive(Deserialize)]
pub struct Wanted {
    /// The change after which patches begin.
    since: Option<i64>,
}

pub fn tabs() -> usize {
    limits::LIVE_TABS - TABS.available_permits()
}

pub async fn connect(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(Wanted { since }): Query<Wanted>,
    OriginalUri(uri): OriginalUri,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let actor = caller.actor()?;
    let Ok(_place) = TABS.try_acquire() else { return Ok(admission::busy()) };
    let (changes, personal) = (api.notifications.changes(&actor).await?, api.notifications.person(&actor));
    let audience = match since {
        Some(since) => Audience::Tab(Feed::of(actor.workspace), since),
        None if uri.path().starts_with("/w/") && headers.contains_key(header::ORIGIN) => Audience::EarlierTab,
        None => Audience::Program,
    };
    let listener = Listener { _place, store: api.store, token: caller.token, actor, changes, personal, audience };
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
        let mut has_news = true;
        loop {
            news.change = if news.role.is_some() { *self.changes.borrow_and_update() } else { 0 };
            if has_news {
                socket.send(Message::text(serde_json::to_string(&self.as_told(news)).ok()?)).await.ok()?;
            }
            news.role?;
            while let Audience::Tab(feed, sent) = &mut self.audience
                && *sent < news.change
            {
                let patch = feed.after(&self.store, &self.actor, *sent).await.ok().filter(|patch| patch.to > *sent)?;
                socket.send(Message::Binary(patch.json.clone())).await.ok()?;
                *sent = patch.to;
            }
            has_news = true;
            tokio::select! {
                biased;
                heard = self.personal.changed() => {
                    heard.ok()?;
                    (news.personal, news.role) = (news.personal + 1, self.role().await?);
                }
                _ = timer.tick() => news.role = self.role().await?,
                message = socket.recv() => if !matches!(message, Some(Ok(Message::Ping(_) | Message::Pong(_)))) { return None },
                changed = self.changes.changed() => {
                    changed.ok()?;
                    has_news = !matches!(self.audience, Audience::Tab(..));
                }
            }
        }
    }

    fn as_told(&self, news: News) -> News {
        let other = |role| if role == Role::Owner { Role::Editor } else { Role::Owner };
        if let Audience::EarlierTab = self.audience { News { role: news.role.map(other), ..news } } else { news }
    }

    /// The outer `None` is a failure to find out.
    async fn role(&self) -> Option<Option<Role>> {
        match login_in(&self.store, &self.token, self.actor.workspace, None).await {
            Ok(login) => Some(Some(login.actor.role)),
            Err(error) => matches!(error, Error::SignedOut | Error::NotFound).then_some(None),
        }
    }
}
