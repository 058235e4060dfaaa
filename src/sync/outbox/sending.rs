//! Sends the entries one at a time, the oldest first. Every tab does so, and a lock has them take turns.

use std::sync::Arc;

use domain::{Edit, Error, RequestKey};
use futures::{
    FutureExt,
    future::{Either, select},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::Serialize;

use super::{
    entry::{Entry, read_answer},
    queue::Outbox,
};
use crate::{
    platform::{device, error::AppError, session::Session},
    sync::live::set,
};

/// So that the pause between two tries is at most about four seconds.
const MOST_FAILURES: u32 = 3;
/// An edit that has had no answer for this long counts as waiting, while its request goes on.
const PATIENCE_MILLIS: u32 = 8_000;

pub async fn send_all(outbox: Outbox) {
    let (live, mut failures) = (outbox.live, 0);
    loop {
        live.until(&|| live.waiting.get_untracked() > 0 && !outbox.is_outdated.get_value()).await;
        let turn = device::lock("outbox").await;
        let delay = send_first(outbox).await.err();
        drop(turn);
        set(live.stalled, delay == Some(Error::Unavailable) && live.waiting.get_untracked() > 0);
        if delay != Some(Error::Unavailable) {
            live.heard(delay.clone().map(AppError).as_ref());
        }
        if delay.is_none() {
            failures = 0;
            continue;
        }
        if outbox.entries.read_untracked().iter().any(|entry| !entry.is_delayed) {
            let delay = |entry: &mut Arc<Entry>| Arc::make_mut(entry).is_delayed = true;
            outbox.entries.update(|entries| entries.iter_mut().for_each(delay));
        }
        live.wake();
        live.pause(failures).await;
        failures = MOST_FAILURES.min(failures + 1);
    }
}

/// The error is why the entry has to wait.
async fn send_first(outbox: Outbox) -> Result<(), Error> {
    let Some(entry) = outbox.entries.read_untracked().iter().find(|entry| entry.is_waiting()).cloned() else {
        return Ok(());
    };
    // Another tab may have sent it just now, and its message be still on the way.
    let stored = device::entry(entry.key.as_str()).await.map(|json| json.as_string());
    // What this tab has replaced or failed to store is newer than the device's.
    let is_newer = |held: Arc<Entry>| {
        !Arc::ptr_eq(&held, &entry) || outbox.unstored.read_untracked().iter().any(|(key, _)| *key == entry.key)
    };
    match stored {
        _ if outbox.find(entry.key).is_none_or(is_newer) => {}
        Ok(Some(json)) if serde_json::to_string(&*entry).is_ok_and(|own| own != json) => {
            outbox.take_stored(&json).await
        }
        Ok(None) if entry.tab != device::tab() => outbox.retain(&|other| other.key != entry.key),
        _ => {}
    }
    match outbox.find(entry.key).filter(|entry| entry.is_waiting() && !outbox.is_outdated.get_value()) {
        Some(entry) => send(outbox, &entry).await,
        None => Ok(()),
    }
}

async fn send(outbox: Outbox, entry: &Entry) -> Result<(), Error> {
    let posted = match select(post(entry).boxed_local(), TimeoutFuture::new(PATIENCE_MILLIS)).await {
        Either::Left((posted, _)) => posted,
        Either::Right((_, posting)) => {
            set(outbox.live.stalled, !matches!(entry.edit, Edit::Attach(..)));
            outbox.live.wake();
            posting.await
        }
    };
    let answer = match posted.ok_or(Error::Unavailable)? {
        (0 | 401, _) => return Err(Error::SignedOut),
        (413, _) => (
            false,
            format!(
                r#"{{"Invalid":{{"Argument":{}}}}}"#,
                serde_json::to_string(&text!(import.proxy_limit)).unwrap_or_default()
            ),
        ),
        // An upload's answer says nothing of its change, which a patch brings all the same.
        (200, json) if matches!(entry.edit, Edit::Attach(..)) && json.starts_with('{') => {
            (true, r#"{"count":0}"#.to_owned())
        }
        (status, json) => (status == 200, json),
    };
    let outcome = read_answer(&answer)
        .filter(|outcome| *outcome != Err(AppError(Error::Unavailable)))
        .ok_or(Error::Unavailable)?;
    // Its text may have been replaced meanwhile, or it may have been dismissed.
    if let Some(entry) = outbox.find(entry.key) {
        outbox.store(Entry { answer: Some(answer), outcome: Some(outcome), ..Entry::clone(&entry) });
    }
    Ok(())
}

/// Not as a server function, whose address is always in this page's workspace.
async fn post(Entry { key, workspace, edit, .. }: &Entry) -> Option<(u16, String)> {
    #[derive(Serialize)]
    struct Call<'a> {
        key: &'a RequestKey,
        edit: &'a Edit,
    }
    let address = |name| Some(format!("/w/{workspace}/api/{name}?as={}", Session::get()?.user));
    match edit {
        Edit::Attach(note, file, name) => {
            let name: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
            device::post(&format!("{}&note={note}&file={file}&name={name}&key={key}", address("files")?), None, *key)
                .await
        }
        _ => device::post(&address("apply_edit")?, Some(serde_json::to_string(&Call { key, edit }).ok()?), *key).await,
    }
}
