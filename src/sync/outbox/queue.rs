//! The entries in order, kept the same in memory, on the device and in the other tabs.

use std::sync::Arc;

use domain::{Edit, Error, RequestKey};
use futures::{
    FutureExt, StreamExt,
    channel::{mpsc, oneshot},
    future::{Either, LocalBoxFuture, pending, select},
};
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;

use super::entry::{Entry, FORMAT, Outcome};
use crate::{
    platform::{browser, device, error::AppError, session::Session},
    sync::live::{Live, set},
};

lazy! {
    /// Most pages find the outbox empty.
    static READ in everyday: fn(&str) -> Option<Entry> = Entry::read;
}

#[derive(Clone, Copy)]
pub struct Outbox {
    /// The oldest first: those that wait, that were refused, and that no patch has confirmed yet.
    pub entries: RwSignal<Vec<Arc<Entry>>>,
    /// The entries that the device has not stored, each with whether that has failed.
    pub unstored: RwSignal<Vec<(RequestKey, bool)>>,
    /// Confirmed entries. They leave the device along with the rows that show them.
    pub confirmed: StoredValue<Vec<RequestKey>>,
    is_loaded: StoredValue<bool>,
    /// A later build has queued something that this one cannot read. Sending past it would break the order.
    pub(super) is_outdated: StoredValue<bool>,
    listeners: StoredValue<Vec<(RequestKey, oneshot::Sender<Outcome>)>>,
    pub(super) live: Live,
}

impl Outbox {
    pub(super) fn new(live: Live) -> Self {
        let (entries, unstored, confirmed, is_loaded, is_outdated, listeners) = Default::default();
        let outbox = Self { entries, unstored, confirmed, is_loaded, is_outdated, listeners, live };
        browser::listen(ev::beforeunload, move |event| {
            let is_waiting = |key| outbox.find(key).is_some_and(|entry| entry.is_waiting());
            if outbox.unstored.read_untracked().iter().any(|(key, _)| is_waiting(*key)) {
                event.prevent_default();
            }
        });
        outbox
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Reads the device's entries, and from then on takes in what other tabs do to them.
    pub(super) async fn load(self) {
        let (sender, mut messages) = mpsc::unbounded();
        let hear = move |key: String, json: Option<String>| _ = sender.unbounded_send((key, json));
        device::on_entry(Closure::<dyn Fn(String, Option<String>)>::new(hear).into_js_value());
        for json in device::entries().await {
            self.take_stored(&json).await;
        }
        self.is_loaded.set_value(true);
        self.live.wake();
        spawn_local(async move {
            while let Some((key, json)) = messages.next().await {
                self.live.still_here().await;
                match json {
                    Some(json) => self.take_stored(&json).await,
                    None => self.retain(&|entry| entry.key.as_str() != key),
                }
            }
        });
    }

    pub fn is_loaded(self) -> bool {
        self.is_loaded.get_value()
    }

    /// Queues an edit, or replaces the one that is still waiting under this key.
    pub fn put(self, key: RequestKey, label: String, edit: Edit) {
        let Some(Session { workspace, .. }) = Session::get() else { return };
        let made_at = match self.find(key) {
            Some(entry) if !entry.is_waiting() => return,
            Some(entry) if matches!((&entry.edit, &edit), (Edit::SaveText(old), Edit::SaveText(new)) if old == new) => {
                return;
            }
            Some(entry) => entry.made_at,
            None => self.entries.read_untracked().last().map_or(0.0, |last| last.made_at + 0.01).max(browser::now()),
        };
        self.confirmed.write_value().retain(|other| *other != key);
        let (format, tab, is_delayed) = (FORMAT, device::tab(), self.live.is_held_up());
        self.store(Entry {
            format,
            key,
            workspace,
            tab,
            made_at,
            label,
            edit,
            answer: None,
            outcome: None,
            is_delayed,
        });
    }

    pub fn find(self, key: RequestKey) -> Option<Arc<Entry>> {
        self.entries.read_untracked().iter().find(|entry| entry.key == key).cloned()
    }

    /// The server's answer, however long that takes.
    pub fn outcome(self, key: RequestKey) -> LocalBoxFuture<'static, Outcome> {
        let (sender, answer) = oneshot::channel();
        match self.find(key).and_then(|entry| entry.outcome.clone()) {
            Some(outcome) => _ = sender.send(outcome),
            None => self.listeners.update_value(|all| {
                all.retain(|(_, listener)| !listener.is_canceled());
                all.push((key, sender));
            }),
        }
        Box::pin(async { if let Ok(outcome) = answer.await { outcome } else { pending().await } })
    }

    /// The same, or why the edit has to wait.
    pub fn outcome_or_delay(self, key: RequestKey) -> LocalBoxFuture<'static, Outcome> {
        let outcome = self.outcome(key);
        Box::pin(async move {
            let is_held_up = || self.live.is_held_up();
            match select(outcome, self.live.until(&is_held_up).boxed_local()).await {
                Either::Left((outcome, _)) => outcome,
                Either::Right(_) if self.live.signed_out.get_untracked() => Err(AppError(Error::SignedOut)),
                Either::Right(_) => Err(AppError(Error::Unavailable)),
            }
        })
    }

    /// Waits until the device or the server has an entry.
    pub async fn kept(self, key: RequestKey) {
        self.live.until(&|| self.unstored.read_untracked().iter().all(|(other, _)| *other != key)).await;
    }

    /// Queues a refused edit again.
    pub fn retry(self, key: RequestKey) {
        _ = self.find(key).map(|entry| self.store(Entry { answer: None, outcome: None, ..Entry::clone(&entry) }));
    }

    /// Removes an entry for good.
    pub fn dismiss(self, key: RequestKey) {
        self.retain(&|entry| entry.key != key);
        spawn_local(async move { _ = device::set_entry(key.as_str(), None).await });
    }

    /// Takes entries out of memory only.
    pub fn retain(self, is_kept: &dyn Fn(&Entry) -> bool) {
        self.entries.update(|entries| entries.retain(|entry| is_kept(entry)));
        self.count();
    }

    pub(super) fn store(self, entry: Entry) {
        let (key, json, is_waiting) = (entry.key, serde_json::to_string(&entry).ok(), entry.is_waiting());
        self.unstored
            .update(|all| if is_waiting { all.push((key, false)) } else { all.retain(|(other, _)| *other != key) });
        spawn_local(async move {
            let has_failed = device::set_entry(key.as_str(), json).await.is_err();
            self.unstored.try_update(|all| match all.iter().position(|other| *other == (key, false)) {
                Some(at) if has_failed => all[at].1 = true,
                Some(at) => _ = all.remove(at),
                None => {}
            });
            self.live.wake();
        });
        self.take(entry);
    }

    pub(super) async fn take_stored(self, json: &str) {
        match self.live.keep_trying(&READ).await(json) {
            Some(entry) => self.take(Entry { is_delayed: self.live.is_held_up() || !self.is_loaded(), ..entry }),
            None => {
                self.is_outdated.set_value(true);
                device::reload_once();
            }
        }
    }

    fn take(self, mut entry: Entry) {
        if let Some(outcome) = &entry.outcome {
            for (_, listener) in self.listeners.write_value().extract_if(.., |(key, _)| *key == entry.key) {
                _ = listener.send(outcome.clone());
            }
        }
        self.entries.update(|entries| {
            let earlier = entries.iter().position(|other| other.key == entry.key).map(|at| entries.remove(at));
            entry.is_delayed |= earlier.is_some_and(|earlier| earlier.is_delayed);
            entries.insert(entries.partition_point(|other| other.made_at <= entry.made_at), Arc::new(entry));
        });
        self.count();
    }

    fn count(self) {
        let waiting = self.entries.read_untracked().iter().filter(|entry| entry.is_waiting()).count();
        set(self.live.waiting, waiting);
        if waiting == 0 {
            set(self.live.stalled, false);
        }
        self.live.wake();
    }
}
