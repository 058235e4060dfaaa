//! What this browser stores and shares among its tabs. `browser/device.ts` is the other half, and documents each call.
//!
//! Storage can be full or switched off, so its calls may fail. Call none of these on the server.

use domain::{RequestKey, TabId, WorkspaceId};
use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;
use web_sys::File;

use super::browser;

#[wasm_bindgen(js_namespace = sidelongDevice)]
extern "C" {
    /// The fingerprint of this page's files.
    pub fn build() -> String;
    #[wasm_bindgen(js_name = reloadOnce)]
    pub fn reload_once();
    #[wasm_bindgen(js_name = reloadIfUpgraded)]
    pub fn reload_if_upgraded();
    #[wasm_bindgen(js_name = holdInput)]
    fn hold() -> Function;
    #[wasm_bindgen(catch)]
    pub async fn subscribe(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = lock)]
    async fn request_lock(name: &str) -> JsValue;
    #[wasm_bindgen(js_name = newInStorage)]
    pub async fn new_in_storage();
    #[wasm_bindgen(catch, js_name = post)]
    async fn send(url: &str, json: Option<String>, key: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = entries)]
    async fn all_entries() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn entry(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = setEntry)]
    pub async fn set_entry(key: &str, json: Option<String>) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = onEntry)]
    pub fn on_entry(hear: JsValue);
    #[wasm_bindgen(catch, js_name = keepFile)]
    pub async fn keep_file(key: &str, file: &File) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = records)]
    async fn all_records() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = saveRecords)]
    pub async fn save_records(names: Array, jsons: Array, confirmed: Array) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = keepReplicas)]
    async fn keep_only(workspaces: Array) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = signOut)]
    pub async fn sign_out() -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = isSignedOut)]
    pub fn is_signed_out() -> bool;

    #[wasm_bindgen(catch, js_name = hasShare)]
    pub async fn has_share(id: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = latestShare)]
    pub async fn latest_share() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = removeShare)]
    pub async fn remove_share(id: f64) -> Result<(), JsValue>;
}

/// Released when it is dropped.
pub struct Held(Function);

impl Drop for Held {
    fn drop(&mut self) {
        _ = self.0.call0(&JsValue::NULL);
    }
}

pub fn hold_input() -> Held {
    Held(hold())
}

pub async fn lock(name: &str) -> Held {
    Held(request_lock(name).await.unchecked_into())
}

/// This page's id, under which it holds a lock for as long as it lives.
pub fn tab() -> TabId {
    thread_local!(static TAB: TabId = {
        let id = TabId::from_random(browser::random);
        leptos::task::spawn_local(async move { std::mem::forget(lock(id.as_str()).await) });
        id
    });
    TAB.with(|id| *id)
}

/// Waits until a page has closed. Over plain http that cannot be known, and it is taken to have.
pub async fn when_closed(tab: &str) {
    lock(tab).await;
}

/// The status and the body, or `None` without an answer. Without `json` it sends the file that is kept under `key`.
pub async fn post(url: &str, json: Option<String>, key: RequestKey) -> Option<(u16, String)> {
    let answer: Array = send(url, json, key.as_str()).await.ok()?.unchecked_into();
    Some((answer.get(0).as_f64()? as u16, answer.get(1).as_string()?))
}

pub async fn entries() -> impl Iterator<Item = String> {
    strings(all_entries().await)
}

pub async fn records() -> impl Iterator<Item = String> {
    strings(all_records().await)
}

/// Removes what the device has of any other workspace.
pub async fn keep_replicas(workspaces: impl Iterator<Item = WorkspaceId>) {
    _ = keep_only(workspaces.map(|id| JsValue::from_str(id.as_str())).collect()).await;
}

fn strings(found: Result<JsValue, JsValue>) -> impl Iterator<Item = String> {
    found.map(Array::unchecked_from_js).unwrap_or_default().into_iter().filter_map(|json| json.as_string())
}
