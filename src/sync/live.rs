//! How the tab stands with the server, and the queue for settings, which unlike edits cannot wait for it.

use domain::{Error, RequestKey};
use futures::{
    FutureExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{LocalBoxFuture, pending, select},
};
use leptos::{ev, prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;

use super::backoff::back_off;
use crate::platform::{browser, error::AppError, lazy::Lazy, toasts::Toasts};

/// Where a tab goes when its person is no longer in its workspace.
pub const AFTER_LEAVING: &str = "/board?left=1";

type Job = SendWrapper<LocalBoxFuture<'static, ()>>;

#[derive(Clone, Copy)]
pub struct Live {
    /// Advances whenever what was loaded apart from the replica may be out of date.
    pub revision: RwSignal<u64>,
    /// Fires when something may have changed that no patch tells of.
    pub refreshed: Trigger,
    pub signed_out: RwSignal<bool>,
    /// The last read got no answer.
    pub offline: RwSignal<bool>,
    /// An edit is waiting for the server to come back.
    pub stalled: RwSignal<bool>,
    /// How many edits the server has yet to answer.
    pub waiting: RwSignal<usize>,
    /// Settings asked for, and settings answered.
    writes: RwSignal<(u64, u64)>,
    /// Advances when the server may be reachable again.
    retries: StoredValue<u64>,
    /// Dropping one wakes a task that is in [`Live::until`].
    sleepers: StoredValue<Vec<oneshot::Sender<()>>>,
    queue: StoredValue<Option<mpsc::UnboundedSender<Job>>>,
    toasts: Toasts,
}

impl Live {
    pub fn provide(toasts: Toasts) -> Self {
        let (revision, refreshed, signed_out, offline, stalled, waiting) = Default::default();
        let (writes, retries, sleepers, queue) = Default::default();
        let live = Self {
            revision,
            refreshed,
            signed_out,
            offline,
            stalled,
            waiting,
            writes,
            retries,
            sleepers,
            queue,
            toasts,
        };
        Effect::new(move || {
            let (sender, jobs) = mpsc::unbounded();
            live.queue.set_value(Some(sender));
            spawn_local(jobs.for_each(|job| job));
        });
        browser::listen(ev::beforeunload, move |event| {
            if !live.is_settled() {
                event.prevent_default();
            }
        });
        browser::listen(ev::offline, move |_| live.offline.set(true));
        browser::listen(ev::online, move |_| {
            live.refresh();
            live.retry();
        });
        browser::listen(ev::visibilitychange, move |_| {
            if !document().hidden() {
                live.refresh();
                live.retry();
            }
        });
        provide_context(live);
        live
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Sends a change to a setting after those before it, whether or not the result is awaited. If that fails, a message
    /// says why, what shows the setting loads again, and the result is `None`.
    pub fn write<T: 'static, F: Future<Output = Result<T, AppError>>>(
        self,
        send: impl Fn(RequestKey) -> F + 'static,
    ) -> LocalBoxFuture<'static, Option<T>> {
        let (done, result) = oneshot::channel();
        self.writes.try_update(|(asked, _)| *asked += 1);
        let job = async move {
            let outcome = send(RequestKey::from_random(browser::random)).await;
            self.writes.try_update(|(_, answered)| *answered += 1);
            self.wake();
            self.refresh();
            _ = done.send(outcome.inspect_err(|error| self.report(error)).ok());
        };
        _ = self.queue.try_get_value().flatten().map(|queue| queue.unbounded_send(SendWrapper::new(job.boxed_local())));
        result.map(|result| result.ok().flatten()).boxed_local()
    }

    /// Waits until the server has answered every write, or has turned out to be out of reach.
    pub async fn settle(self) {
        self.until(&|| self.is_settled()).await;
    }

    fn is_settled(self) -> bool {
        self.writes.with_untracked(|(asked, answered)| asked == answered)
            && (self.waiting.get_untracked() == 0 || self.is_held_up())
    }

    /// Whether edits have to wait.
    pub fn is_held_up(self) -> bool {
        self.stalled.get_untracked() || self.signed_out.get_untracked()
    }

    /// Loads another page, or this one again. With a write under way, the browser would ask whether to stay.
    pub async fn leave(self, url: Option<&str>) {
        self.settle().await;
        match url {
            Some(url) => browser::navigate(url),
            None => _ = window().location().reload(),
        }
    }

    /// `None` while a write is under way. What was loaded between two equal marks misses none of this tab's settings.
    pub fn quiet_mark(self) -> Option<u64> {
        let (asked, _) = self.writes.try_get_untracked()?;
        self.is_settled().then_some(asked)
    }

    pub fn refresh(self) {
        self.advance();
        self.refreshed.notify();
    }

    /// A tab that nobody is looking at catches up when it is shown.
    pub fn advance(self) {
        if !document().hidden() {
            self.revision.try_update(|revision| *revision += 1);
        }
    }

    pub fn report(self, error: &AppError) {
        match error.0 {
            Error::Unavailable => self.toasts.error(text!(sync.needs_server)),
            _ => self.toasts.error(error.message()),
        }
        if error.0 == Error::SignedOut {
            self.heard(Some(error));
        }
    }

    /// Takes note of how a read ended.
    pub fn heard(self, failure: Option<&AppError>) {
        let is = |kind| failure.is_some_and(|error| error.0 == kind);
        let was_away =
            self.offline.try_get_untracked() == Some(true) || self.signed_out.try_get_untracked() == Some(true);
        set(self.offline, is(Error::Unavailable));
        if !is(Error::Unavailable) {
            set(self.signed_out, is(Error::SignedOut));
        }
        if was_away && failure.is_none() { self.retry() } else { self.wake() }
    }

    /// Waits before trying the server again: longer after each failure in a row, and no longer once it may be back.
    pub async fn pause(self, failures: u32) {
        let retries = self.retries.try_get_value();
        let is_back = || self.retries.try_get_value() != retries;
        select(back_off(failures).boxed_local(), self.until(&is_back).boxed_local()).await;
        self.still_here().await;
    }

    /// Fetches code, however long that takes.
    pub async fn keep_trying<T: Copy>(self, code: &Lazy<T>) -> T {
        // After the work in hand, so that the page wakes before anything more is fetched and compiled.
        if code.get().is_none() {
            gloo_timers::future::TimeoutFuture::new(0).await;
        }
        loop {
            match code.load().await {
                Some(code) => return code,
                None => self.pause(4).await,
            }
        }
    }

    pub fn retry(self) {
        self.retries.try_update_value(|retries| *retries += 1);
        self.wake();
    }

    /// Waits for a condition on the replica, the outbox or the connection. It never returns once the page has gone.
    pub async fn until(self, is_met: &dyn Fn() -> bool) {
        while !self.sleepers.is_disposed() {
            if is_met() {
                return;
            }
            let (sleeper, woken) = oneshot::channel();
            self.sleepers.write_value().push(sleeper);
            _ = woken.await;
        }
        pending().await
    }

    /// For a task to call after it has waited for something else. It never returns once the page has gone.
    pub async fn still_here(self) {
        self.until(&|| true).await;
    }

    /// Has every waiting task test its condition again.
    pub fn wake(self) {
        self.sleepers.try_update_value(Vec::clear);
    }
}

/// Wakes nobody unless the value is new.
pub fn set<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.try_with_untracked(|held| *held != value) == Some(true) {
        signal.set(value);
    }
}
