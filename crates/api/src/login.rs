//! From a request's cookie to an [`Actor`].

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header},
    middleware::Next,
    response::Response,
};
use cookie::{Cookie, SameSite, time::Duration};
use domain::{Error, Result};
use store::Actor;

use crate::Api;

const COOKIE: &str = "sidelong_login";
/// The longest that browsers allow. The server decides when a login really ends.
const COOKIE_DAYS: i64 = 400;

/// An extension of every request.
#[derive(Clone)]
pub struct Caller {
    pub actor: Result<Actor>,
    pub token: Option<String>,
    secure: bool,
}

pub async fn identify(State(api): State<Api>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let token = cookie_value(headers, COOKIE);
    let actor = match &token {
        Some(token) => api.store.actor_for_login(token).await.and_then(|actor| actor.ok_or(Error::SignedOut)),
        None => Err(Error::SignedOut),
    };
    // A Secure cookie would never come back over plain http, so it follows the page that the browser is on.
    let secure = headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https://"));
    request.extensions_mut().insert(Caller { actor, token, secure });
    next.run(request).await
}

pub fn cookie_value(headers: &HeaderMap, name: &str) -> Option<String> {
    (headers.get_all(header::COOKIE).iter())
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().to_owned())
}

impl Caller {
    /// The `Set-Cookie` value that signs this browser in, or out with `None`.
    pub fn cookie(&self, token: Option<&str>) -> Result<HeaderValue> {
        self.named_cookie(COOKIE, token)
    }

    /// The `Set-Cookie` value that keeps something in this browser, or forgets it with `None`.
    pub fn named_cookie(&self, name: &str, value: Option<&str>) -> Result<HeaderValue> {
        let cookie = Cookie::build((name, value.unwrap_or_default()))
            .path("/")
            .http_only(true)
            .secure(self.secure)
            // With Strict, people who arrive by a link would look signed out.
            .same_site(SameSite::Lax)
            .max_age(Duration::days(if value.is_some() { COOKIE_DAYS } else { 0 }));
        cookie.to_string().parse().map_err(|_| Error::Internal)
    }
}
