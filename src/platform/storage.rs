//! Local storage, kept apart for each account and workspace.

use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use super::session::Session;

/// Returns false if local storage is full or switched off.
pub fn save(key: &str, value: &impl Serialize) -> bool {
    storage()
        .zip(serde_json::to_string(value).ok())
        .is_some_and(|(storage, json)| storage.set_item(&scoped_key(key), &json).is_ok())
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_slice(storage()?.get_item(&scoped_key(key)).ok()??.as_bytes()).ok()
}

pub fn remove(key: &str) {
    _ = storage().map(|storage| storage.remove_item(&scoped_key(key)));
}

/// The rest of each key that begins with `prefix`.
pub fn keys(prefix: &str) -> Vec<String> {
    keys_under(&scoped_key(prefix))
}

/// Everything kept under keys that begin with `prefix`, each with the rest of its key.
pub fn load_all<T: DeserializeOwned>(prefix: &str) -> Vec<(String, T)> {
    let rests = keys(prefix).into_iter();
    rests.filter_map(|rest| load(&format!("{prefix}{rest}")).map(|value| (rest, value))).collect()
}

/// Text that is being typed, and that survives a reload until it is cleared.
pub fn persisted_text(key: String) -> RwSignal<String> {
    let text = RwSignal::new(String::new());
    Effect::new(move |started: Option<()>| {
        if started.is_none() {
            text.set(load(&key).unwrap_or_default());
        }
        text.with(|text| if text.is_empty() { remove(&key) } else { _ = save(&key, text) });
    });
    text
}

/// Moves into this workspace the values whose keys name only the account, as they did before there were teams.
pub fn migrate_legacy_keys() -> Option<()> {
    let (storage, account) = (storage()?, format!("{}:", Session::get()?.user));
    for rest in keys_under(&account) {
        let old = format!("{account}{rest}");
        storage
            .set_item(&scoped_key(&rest), &storage.get_item(&old).ok()??)
            .and_then(|()| storage.remove_item(&old))
            .ok()?;
    }
    Some(())
}

/// The keys that begin with `prefix`, without it.
fn keys_under(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    keys.filter_map(|key| key.strip_prefix(prefix).map(str::to_owned)).collect()
}

/// Prefixes a key with the account and workspace, so that no other one in this browser sees or sends the value.
fn scoped_key(key: &str) -> String {
    format!(
        "{}:{key}",
        Session::get().map(|session| format!("{}/{}", session.user, session.workspace)).unwrap_or_default()
    )
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok().filter(|_| !super::device::is_signed_out())?
}
