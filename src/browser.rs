//! Small questions put to the browser. None of these may run on the server, so they belong in effects and handlers.

use js_sys::{Intl, Object, Reflect};
use leptos::{ev::KeyboardEvent, prelude::*};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsCast;

pub use js_sys::Math::random;

pub fn time_zone() -> String {
    let options = Intl::DateTimeFormat::new(&js_sys::Array::new(), &Object::new()).resolved_options();
    Reflect::get(&options, &"timeZone".into()).ok().and_then(|zone| zone.as_string()).unwrap_or_default()
}

/// True for a press of `key` that is the user's own, and not the one that ends an input method's conversion.
pub fn pressed(event: &KeyboardEvent, key: &str) -> bool {
    // Autofill sends key events that have no key.
    let has_key = Reflect::get(event, &"key".into()).is_ok_and(|found| found.as_string().as_deref() == Some(key));
    has_key && !event.is_composing() && event.key_code() != 229
}

/// Unsent words wait in local storage. It may be full or switched off, and then they only wait in memory.
pub fn keep(key: &str, value: &impl Serialize) {
    if let (Some(storage), Ok(json)) = (storage(), serde_json::to_string(value)) {
        _ = storage.set_item(&owned(key), &json);
    }
}

pub fn kept<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(&owned(key)).ok()??).ok()
}

pub fn forget(key: &str) {
    _ = storage().map(|storage| storage.remove_item(&owned(key)));
}

/// Everything kept under keys that begin with `prefix`, each with the rest of its key.
pub fn kept_under<T: DeserializeOwned>(prefix: &str) -> Vec<(String, T)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
    let rests = keys.filter_map(|key| key.strip_prefix(&owned(prefix)).map(str::to_owned));
    rests.filter_map(|rest| kept(&format!("{prefix}{rest}")).map(|value| (rest, value))).collect()
}

/// Text that is being typed, and that survives a reload until it is cleared.
pub fn kept_text(key: String) -> RwSignal<String> {
    let text = RwSignal::new(String::new());
    Effect::new(move |started: Option<()>| {
        if started.is_none() {
            text.set(kept(&key).unwrap_or_default());
        }
        text.with(|text| if text.is_empty() { forget(&key) } else { keep(&key, text) });
    });
    text
}

/// Listens on the window for as long as the calling component is mounted.
pub fn listen<E>(event: E, handler: impl Fn(E::EventType) + 'static)
where
    E: leptos::ev::EventDescriptor + 'static,
    E::EventType: JsCast,
{
    let listener = window_event_listener(event, handler);
    on_cleanup(move || listener.remove());
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}

/// Each account has its own keys, so another one signing in at this browser neither sees nor sends these words.
fn owned(key: &str) -> String {
    let account = document().document_element().and_then(|root| root.get_attribute("data-account"));
    format!("{}:{key}", account.unwrap_or_default())
}

fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}
