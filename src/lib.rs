//! The screens and their server functions. This is the only package that knows Leptos.

#![recursion_limit = "256"]

#[macro_use]
mod language;

mod activity;
mod address;
mod admin;
mod app;
mod app_state;
mod board;
mod browser;
mod catalog;
mod chat;
mod commands;
mod consent;
mod edits;
mod entry;
mod export;
mod fault;
mod filters;
mod here;
mod import;
mod live;
mod loading;
mod notes;
mod organise;
mod preferences;
#[cfg(feature = "ssr")]
pub mod server;
mod settings;
mod shared;
mod shell;
mod side_panel;
mod team;
mod ui;
mod view_context;

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    // Signing in loads a whole new page, which knows whose it is.
    _ = leptos::server_fn::redirect::set_redirect_hook(|url| _ = leptos::prelude::window().location().set_href(url));
    leptos::server_fn::client::set_server_url(here::prefix().leak());
    leptos::mount::hydrate_body(app::App);
}
