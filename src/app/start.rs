//! Starts the app in the browser: on the server's HTML, or from the device when the service worker has served the page.

use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;

use super::{lazy_pages, routes::App};
use crate::{
    pages::board,
    panels::note,
    platform::browser,
    sync::{
        device_copy,
        reads::{Seed, SeededNote},
    },
};

lazy! {
    static STORED_SEED in everyday: fn() -> LocalBoxFuture<'static, Option<Seed>> = || device_copy::seed().boxed_local();
}

lazy! {
    static READ_NOTE in everyday: fn(&str) -> Option<SeededNote> = |json| serde_json::from_slice(json.as_bytes()).ok();
}

/// `None` if code that the page needs could not be fetched.
pub async fn start() -> Option<()> {
    if browser::find("html[data-shell]").is_some() {
        _ = STORED_SEED.demand().await?().await.map(Seed::install);
        leptos::mount::mount_to_body(App);
        return Some(());
    }
    // Hydrating cannot wait, so all that the server has drawn must have its code.
    if let Some(code) = lazy_pages::code_of(location().pathname().ok()?.split('/').nth(1)?) {
        code.demand().await?;
    }
    let view = domain::View::at(&location().pathname().ok()?, &location().search().ok()?);
    if view.table || view.calendar.is_some() || view.group.is_some() {
        board::LAYOUTS.demand().await?;
    }
    let mut seed = data("script#seed").and_then(|json| serde_json::from_slice::<Seed>(json.as_bytes()).ok());
    if let (Some(seed), Some(json)) = (&mut seed, data("script#seeded-note")) {
        note::PANEL.demand().await?;
        seed.note = READ_NOTE.demand().await?(&json);
    }
    _ = seed.map(Seed::install);
    leptos::mount::hydrate_body(App);
    Some(())
}

fn data(selector: &str) -> Option<String> {
    browser::find(selector)?.text_content()
}
