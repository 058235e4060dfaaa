//! The screens and their server functions. This is the only package that knows Leptos.
//!
//! `crates/layering` lists the folders from top to bottom, and imports only point down that list.

#![recursion_limit = "256"]

#[macro_use]
mod platform;

mod app;
mod pages;
mod panels;
#[cfg(feature = "ssr")]
pub mod server;
mod sync;
mod ui;
mod widgets;

/// `browser/boot.ts` calls this with the texts of the page's language.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub async fn start(texts: String) {
    platform::language::install(texts);
    platform::crash::recover_from_panics();
    // Signing in loads a whole new page, which knows whose it is.
    _ = leptos::server_fn::redirect::set_redirect_hook(|url| _ = leptos::prelude::window().location().set_href(url));
    leptos::server_fn::client::set_server_url(platform::session::api_prefix().leak());
    app::start().await;
}
