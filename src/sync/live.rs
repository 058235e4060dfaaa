//! Keeps a tab and the server in step: writes go out one at a time, and any change makes the views load again.

use domain::{Error, News, RequestKey, Role};
use futures::{
    FutureExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{Either, LocalBoxFuture, select},
};
use gloo_net::websocket::{Message, futures::WebSocket};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;

use super::{
    backoff::{back_off, pause_about},
    catalog::load_catalog,
};
use crate::platform::{
    browser,
    error::AppError,
    session::{self, Session},
    toasts::Toasts,
};

/// Where a tab goes when its person is no longer in its workspace.
pub const AFTER_LEAVING: &str = "/board?left=1";

const RETRY_MILLIS: u32 = 1_500;
/// The server repeats itself every 25 seconds. A socket that is silent for longer has died without closing.
const SILENCE_MILLIS: u32 = 40_000;

type Job = SendWrapper<LocalBoxFuture<'static, ()>>;

#[derive(Clone, Copy)]
pub struct Live {
    /// Advances whenever what is on screen may be out of date.
    pub revision: RwSignal<u64>,
    pub signed_out: RwSignal<bool>,
    /// A write is waiting for the server to come back.
    pub stalled: RwSignal<bool>,
    /// Writes asked for, and writes finished.
    writes: RwSignal<(u64, u64)>,
    queue: StoredValue<Option<mpsc::UnboundedSender<Job>>>,
    toasts: Toasts,
}

impl Live {
    pub fn provide(toasts: Toasts) -> Self {
        let live = Self {
            revision: RwSignal::new(0),
            signed_out: RwSignal::new(false),
            stalled: RwSignal::new(false),
            writes: RwSignal::new((0, 0)),
            queue: StoredValue::new(None),
            toasts,
        };
        Effect::new(move || {
            let (sender, jobs) = mpsc::unbounded();
            live.queue.set_value(Some(sender));
            spawn_local(jobs.for_each(|job| job));
            spawn_local(live.listen());
        });
        browser::listen(leptos::ev::beforeunload, move |event| {
            if live.quiet_mark().is_none() {
                event.prevent_default();
            }
        });
        browser::listen(leptos::ev::online, move |_| live.refresh());
        browser::listen(leptos::ev::visibilitychange, move |_| live.refresh_if_seen());
        provide_context(live);
        live
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Sends a write after those before it, whether or not the result is awaited, and for as long as it takes to reach
    /// the server. If it is refused, a message says why, the views load again, which undoes whatever they showed
    /// early, and the result is `None`.
    pub fn write<T: 'static, F: Future<Output = Result<T, AppError>>>(
        self,
        send: impl Fn(RequestKey) -> F + 'static,
    ) -> LocalBoxFuture<'static, Option<T>> {
        let key = RequestKey::from_random(browser::random);
        let (done, result) = oneshot::channel();
        self.writes.try_update(|(asked, _)| *asked += 1);
        self.enqueue(async move {
            let outcome = loop {
                match send(key).await {
                    Err(AppError(Error::Unavailable)) => self.stalled.try_set(true),
                    Err(AppError(Error::SignedOut)) => self.signed_out.try_set(true),
                    outcome => break outcome,
                };
                pause_about(RETRY_MILLIS).await;
            };
            self.stalled.try_set(false);
            self.writes.try_update(|(_, finished)| *finished += 1);
            self.refresh();
            _ = done.send(outcome.inspect_err(|error| self.report(error)).ok());
        });
        result.map(|result| result.ok().flatten()).boxed_local()
    }

    /// Waits for the writes asked for so far.
    pub async fn settle(self) {
        let (done, settled) = oneshot::channel();
        self.enqueue(async move { _ = done.send(()) });
        _ = settled.await;
    }

    /// Loads another page, or this one again. With a write under way, the browser would ask whether to stay.
    pub async fn leave(self, url: Option<&str>) {
        while self.writes.try_get_untracked().is_some_and(|(asked, finished)| asked > finished) {
            self.settle().await;
        }
        match url {
            Some(url) => browser::navigate(url),
            None => _ = window().location().reload(),
        }
    }

    /// `None` while a write is under way. What was loaded between two equal marks misses none of this tab's writes.
    pub fn quiet_mark(self) -> Option<u64> {
        self.writes.try_get_untracked().and_then(|(asked, finished)| (asked == finished).then_some(asked))
    }

    pub fn is_writing(self) -> bool {
        self.writes.with(|(asked, finished)| asked > finished)
    }

    pub fn refresh(self) {
        self.revision.try_update(|revision| *revision += 1);
    }

    pub fn report(self, error: &AppError) {
        if error.0 == Error::SignedOut {
            self.signed_out.try_set(true);
        }
        self.toasts.error(error.message());
    }

    /// A tab that nobody is looking at catches up when it is shown.
    fn refresh_if_seen(self) {
        if !document().hidden() {
            self.refresh();
        }
    }

    fn enqueue(self, job: impl Future<Output = ()> + 'static) {
        if let Some(Some(queue)) = self.queue.try_get_value() {
            _ = queue.unbounded_send(SendWrapper::new(job.boxed_local()));
        }
    }

    async fn listen(self) {
        let origin = window().location().origin().unwrap_or_default();
        let mut failures = 0;
        while !self.revision.is_disposed() {
            let mut latest = None;
            if let Ok(mut socket) =
                WebSocket::open(&format!("{}{}/api/live", origin.replacen("http", "ws", 1), session::api_prefix()))
            {
                while let Either::Left((Some(Ok(Message::Text(news))), _)) =
                    select(socket.next(), TimeoutFuture::new(SILENCE_MILLIS)).await
                {
                    if let Ok(News { role, .. }) = serde_json::from_slice(news.as_bytes()) {
                        self.follow_role(role).await;
                    }
                    if latest.as_ref() != Some(&news) {
                        self.refresh_if_seen();
                    }
                    (latest, failures) = (Some(news), 0);
                }
            }
            if latest.is_none() {
                // The socket is refused to somebody who was removed while the tab was offline.
                self.follow_role(None).await;
            }
            back_off(failures).await;
            failures += 1;
            // Behind a proxy that passes no WebSockets, this is what keeps the tab current.
            self.refresh_if_seen();
        }
    }

    /// Somebody who is only signed out keeps their page, which says so.
    async fn follow_role(self, role: Option<Role>) {
        match role {
            Some(role) if Session::get().is_some_and(|session| session.role != role) => self.leave(None).await,
            None if load_catalog().await == Err(AppError(Error::NotFound)) => self.leave(Some(AFTER_LEAVING)).await,
            _ => {}
        }
    }
}
