//! After a panic the page cannot be trusted, so it says so and loads again. What was being typed is in local storage.

use js_sys::{Function, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

const STORAGE_KEY: &str = "crashed-at";
/// Long enough to read the message, and for a write under way to arrive.
const RELOAD_AFTER_MILLIS: i32 = 1_500;
/// A page that fails again this soon would reload for ever, so it only offers to.
const QUIET_MILLIS: f64 = 15_000.0;

pub fn recover_from_panics() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        recover();
    }));
}

/// It calls no Rust later on, and adds to the page only by HTML, since anything else may be what has failed.
fn recover() -> Option<()> {
    let (body, now) = (document().body()?, js_sys::Date::now());
    if body.query_selector(".crash").ok()?.is_some() {
        return None;
    }
    let storage = window().session_storage().ok().flatten();
    let reloads = storage.is_some_and(|storage| {
        let last = storage.get_item(STORAGE_KEY).ok().flatten().and_then(|last| last.parse::<u64>().ok());
        last.is_none_or(|last| now - last as f64 > QUIET_MILLIS)
            && storage.set_item(STORAGE_KEY, &now.to_string()).is_ok()
    });
    let message = match reloads {
        true => text!(error.crashed),
        false => format!("{} <a href='' rel='external'>{}</a>", text!(error.crashed_again), text!(error.reload)),
    };
    // An open dialog would cover the message.
    _ = body.query_selector("dialog").ok()?.map(|dialog| dialog.remove());
    body.insert_adjacent_html("beforeend", &format!("<p class='banner crash' role='alert'>{message}</p>")).ok()?;
    let location = window().location();
    let reload: Function = Reflect::get(&location, &"reload".into()).ok().filter(|_| reloads)?.unchecked_into();
    let reload = reload.bind0(&location);
    window()
        .set_timeout_with_callback_and_timeout_and_arguments_0(reload.unchecked_ref(), RELOAD_AFTER_MILLIS)
        .ok()
        .map(drop)
}
