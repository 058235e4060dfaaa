//! Tells the server this browser's zone and language, for what it does while no page is open.

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use crate::platform::{browser, error::AppError, language};

pub fn report() {
    let locale = format!("{} {}", browser::time_zone(), language::current());
    if !crate::sync::live::Live::get().is_held_up()
        && crate::sync::replica::Rows::get().personal.read_untracked().locale != locale
    {
        spawn_local(async { _ = set_locale(browser::time_zone()).await });
    }
}

#[server(input = Json)]
async fn set_locale(zone: String) -> Result<(), AppError> {
    let ((store, actor), language) = (crate::platform::request::signed_in()?, language::current());
    Ok(store.set_locale(&actor, domain::parse_zone(&zone).unwrap_or(domain::Tz::UTC), language).await?)
}
