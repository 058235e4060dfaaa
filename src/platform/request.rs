//! What a server function knows of the request that it is answering.

use api::{Api, Caller};
use assistant::Assistant;
use axum::http::{HeaderName, HeaderValue, header, request::Parts};
use domain::{Clock, Error, Result, Tz, parse_zone};
use leptos::prelude::{expect_context, use_context, with_context};
use leptos_axum::ResponseOptions;
use store::{Actor, Store};

use super::browser;

/// Server functions are public endpoints, so each begins with this.
pub fn signed_in() -> Result<(Store, Actor)> {
    let actor = caller()?.actor()?;
    Ok((store(), actor))
}

pub fn api() -> Api {
    expect_context()
}

pub fn store() -> Store {
    expect_context::<Api>().store
}

/// The server's address as this browser reaches it, without a final slash.
pub fn site() -> String {
    let api = expect_context::<Api>();
    with_context(|request: &Parts| api.site(&request.headers)).unwrap_or_default()
}

pub fn visitor() -> Result<store::Visitor> {
    Ok(caller()?.visitor)
}

/// The name of the single sign-on provider, if there is one.
pub fn provider() -> Option<String> {
    expect_context::<Api>().hosting.provider.as_ref().map(|provider| provider.name.clone())
}

pub fn search() -> search::Search {
    expect_context::<Api>().search
}

pub fn assistant() -> Assistant {
    expect_context()
}

/// Now, in the zone that the browser last reported.
pub fn clock() -> Clock {
    clock_in(cookie(browser::ZONE_COOKIE))
}

pub fn clock_in(zone: Option<String>) -> Clock {
    Clock { now: chrono::Utc::now(), zone: zone.and_then(|name| parse_zone(&name)).unwrap_or(Tz::UTC) }
}

pub fn cookie(name: &str) -> Option<String> {
    with_context(|request: &Parts| api::cookie_value(&request.headers, name))?
}

pub fn set_cookie(name: &str, value: Option<&str>) -> Result<()> {
    set_header(header::SET_COOKIE, caller()?.named_cookie(name, value)?);
    Ok(())
}

/// Sets the cookie, and sends the browser on to `next` if that is one of our own pages.
pub fn begin_login(token: &str, next: &str) -> Result<()> {
    set_header(header::SET_COOKIE, caller()?.cookie(Some(token))?);
    leptos_axum::redirect(api::own_page(next));
    Ok(())
}

pub async fn end_login() -> Result<()> {
    let caller = caller()?;
    set_header(header::SET_COOKIE, caller.cookie(None)?);
    store().sign_out(&caller.token).await
}

/// Asks nginx and its like to pass each chunk on as it comes.
pub fn stream_unbuffered() {
    set_header(HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no"));
}

pub fn caller() -> Result<Caller> {
    use_context::<Parts>().and_then(|request| request.extensions.get().cloned()).ok_or(Error::SignedOut)
}

pub fn set_header(name: HeaderName, value: HeaderValue) {
    expect_context::<ResponseOptions>().insert_header(name, value);
}
