//! Starts the app in the browser: on the server's HTML, or from the device when the service worker has served the page.

use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;

use super::{lazy_pages, routes::App};
use crate::{
    panels::note,
    platform::{browser, url_state},
    sync::{device_copy, reads::Seed},
};

lazy! {
    static STORED_SEED in everyday: fn() -> LocalBoxFuture<'static, Option<Seed>> = || device_copy::seed().boxed_local();
}

/// `None` if code that the page needs could not be fetched.
pub async fn start() -> Option<()> {
    if browser::find("html[data-shell]").is_some() {
        _ = STORED_SEED.demand().await?().await.map(Seed::install);
        leptos::mount::mount_to_body(App);
        return Some(());
    }
    let json = browser::find("script#seed").and_then(|script| script.text_content());
    _ = json.and_then(|json| serde_json::from_slice(json.as_bytes()).ok()).map(Seed::install);
    // Hydrating cannot wait, so all that the server has drawn must have its code.
    let (path, query) = (location().pathname().ok()?, location().search().ok()?);
    let name = path.split('/').nth(1)?;
    let page =
        async { if let Some(code) = lazy_pages::code_of(name) { code.demand().await.map(drop) } else { Some(()) } };
    let has_note = lazy_pages::is_in_workspace(name) && url_state::value(&query, "note").is_some();
    let panel = async { if has_note { note::PANEL.demand().await.map(drop) } else { Some(()) } };
    let (page, panel) = futures::join!(page, panel);
    page.and(panel).map(|()| leptos::mount::hydrate_body(App))
}
