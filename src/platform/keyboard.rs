//! Telling what a key press means.

use domain::Lower;
use js_sys::Reflect;
use leptos::{ev::KeyboardEvent, prelude::*};
use web_sys::Element;

/// True for a press of `key` that is the user's own, and not the one that ends an input method's conversion.
pub fn pressed(event: &KeyboardEvent, key: &str) -> bool {
    own_key(event).is_some_and(|own| own.eq_ignore_ascii_case(key))
}

/// The key, in lower case if it is a letter, unless it is meant for a field, a menu, the note or the chat.
pub fn shortcut(event: &KeyboardEvent) -> Option<String> {
    let is_taken = event.default_prevented() || is_typing(event) || within(event, "dialog, .panel, .chat");
    let key = own_key(event).filter(|_| !is_taken && !event.ctrl_key() && !event.meta_key() && !event.alt_key())?;
    Some(if key.len() == 1 { key.lower() } else { key })
}

pub fn is_typing(event: &KeyboardEvent) -> bool {
    within(event, "input:not([type=checkbox], [type=file]), textarea, select, [contenteditable]")
}

/// For a form. Some browsers would submit it on the Enter that ends a conversion.
pub fn hold_composing_enter(event: KeyboardEvent) {
    if own_key(&event).is_none() && !event.is_composing() && named_key(&event).as_deref() == Some("Enter") {
        event.prevent_default();
    }
}

pub fn command_key() -> &'static str {
    if window().navigator().user_agent().unwrap_or_default().contains("Mac") { "⌘" } else { "Ctrl" }
}

fn own_key(event: &KeyboardEvent) -> Option<String> {
    // An open dialog whose focused control has gone gets no key events, and they are not for the page behind it.
    let is_astray = || !within(event, "dialog") && super::browser::find("dialog[open]").is_some();
    named_key(event).filter(|_| !event.is_composing() && event.key_code() != 229 && !is_astray())
}

/// Autofill sends key events that have no key.
fn named_key(event: &KeyboardEvent) -> Option<String> {
    Reflect::get(event, &"key".into()).ok()?.as_string()
}

fn within(event: &KeyboardEvent, selector: &str) -> bool {
    matches!(event_target::<Element>(event).closest(selector), Ok(Some(_)))
}
