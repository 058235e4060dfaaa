//! What every page and server function passes on its way in and out.

use api::{Caller, Refusal};
use axum::{
    Extension,
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use domain::{Error, Limited, Problem, limits};

use crate::platform::request;

/// JSON can take six bytes for each byte of a note.
const LARGEST_REQUEST: usize = 7 * limits::BODY_BYTES;
const LARGEST_PUBLIC_REQUEST: usize = 32 * 1024;

/// Nothing that a note or a model says can make a page run a script or load from elsewhere. Styles in attributes are
/// how the app places its menus, and how pasted text says that it is bold.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; object-src 'none'; \
frame-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    // Browsers heed this only over https.
    ("strict-transport-security", "max-age=15552000"),
    ("x-content-type-options", "nosniff"),
    ("x-robots-tag", "noindex"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The sign-in pages. Somebody who is signed in is sent on to the board.
const ENTRANCES: [&str; 4] = ["/login", "/setup", "/signup", "/forgotten"];
/// The pages under these are for anybody.
const OPEN: [&str; 5] = ["/join/", "/reset/", "/shared/", "/sso/", "/manifest.webmanifest"];

pub async fn guard(Extension(caller): Extension<Caller>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let (is_page, is_public) = (!path.starts_with("/api/"), path.starts_with("/api/public/"));
    let (is_entrance, is_open) = (ENTRANCES.contains(&path), OPEN.iter().any(|start| path.starts_with(start)));
    let mut response = match &caller.login {
        Ok(_) if is_entrance => Redirect::to("/board").into_response(),
        login if is_entrance || is_open || (is_page && login.is_ok()) => next.run(request).await,
        Err(Error::SignedOut) if is_page => {
            let here: String = form_urlencoded::byte_serialize(request.uri().to_string().as_bytes()).collect();
            Redirect::to(&if path == "/" { "/login".to_owned() } else { format!("/login?next={here}") }).into_response()
        }
        _ if is_public => call(request, next, LARGEST_PUBLIC_REQUEST).await,
        Ok(_) => call(request, next, LARGEST_REQUEST).await,
        Err(error) if is_page => (api::status_of(error), error.to_string()).into_response(),
        Err(error) => Refusal(error.clone()).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Lets the page that is being drawn run the scripts that Leptos writes into it, and the editor add its styles.
pub fn allow_own_scripts() {
    let Some(nonce) = leptos::nonce::use_nonce() else { return };
    let policy =
        format!("{POLICY}; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self' 'nonce-{nonce}'");
    _ = policy.parse().map(|policy| request::set_header(header::CONTENT_SECURITY_POLICY, policy));
}

/// Server functions read a body of any size, and answer 500 to every error.
async fn call(request: Request, next: Next, limit: usize) -> Response {
    let (parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, limit).await else {
        return Refusal::from(Problem::OverLimit { what: Limited::Body, limit: limits::BODY_BYTES }).into_response();
    };
    let response = next.run(Request::from_parts(parts, Body::from(body))).await;
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR {
        return response;
    }
    let body = to_bytes(response.into_body(), LARGEST_PUBLIC_REQUEST).await.unwrap_or_default();
    Refusal(serde_json::from_slice(&body).unwrap_or(Error::Internal)).into_response()
}
