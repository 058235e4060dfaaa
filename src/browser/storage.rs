//! What this browser keeps for the account that is signed in, in this workspace.

use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::here::Here;

/// Unsent words wait in local storage. It may be full or switched off, and then this returns false.
pub fn keep(key: &str, value: &impl Serialize) -> bool {
    storage()
        .zip(serde_json::to_string(value).ok())
        .is_some_and(|(storage, json)| storage.set_item(&owned(key), &json).is_ok())
}

pub fn kept<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_slice(storage()?.get_item(&owned(key)).ok()??.as_bytes()).ok()
}

pub fn forget(key: &str) {
    _ = storage().map(|storage| storage.remove_item(&owned(key)));
}

/// Everything kept under keys that begin with `prefix`, each with the rest of its key.
pub fn kept_under<T: DeserializeOwned>(prefix: &str) -> Vec<(String, T)> {
    let rests = keys_under(&owned(prefix)).into_iter();
    rests.filter_map(|rest| kept(&format!("{prefix}{rest}")).map(|value| (rest, value))).collect()
}

/// Text that is being typed, and that survives a reload until it is cleared.
pub fn kept_text(key: String) -> RwSignal<String> {
    let text = RwSignal::new(String::new());
    Effect::new(move |started: Option<()>| {
        if started.is_none() {
            text.set(kept(&key).unwrap_or_default());
        }
        text.with(|text| if text.is_empty() { forget(&key) } else { _ = keep(&key, text) });
    });
    text
}

/// Moves into this workspace what is kept under the account alone, as a version without teams left it.
pub fn adopt_unplaced() -> Option<()> {
    let (storage, account) = (storage()?, format!("{}:", Here::get()?.user));
    for rest in keys_under(&account) {
        let old = format!("{account}{rest}");
        storage
            .set_item(&owned(&rest), &storage.get_item(&old).ok()??)
            .and_then(|()| storage.remove_item(&old))
            .ok()?;
    }
    Some(())
}

/// Each without the prefix.
fn keys_under(prefix: &str) -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    keys.filter_map(|key| key.strip_prefix(prefix).map(str::to_owned)).collect()
}

/// So that another account or workspace at this browser neither sees nor sends these words.
fn owned(key: &str) -> String {
    format!("{}:{key}", Here::get().map(|here| format!("{}/{}", here.user, here.workspace)).unwrap_or_default())
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}
