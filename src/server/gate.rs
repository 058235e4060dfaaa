//! What every page and server function passes on its way in and out.

use api::Caller;
use axum::{
    Extension, Json,
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use domain::{Error, Limited, Problem, limits};

/// JSON can take six bytes for each byte of a note.
const LARGEST_REQUEST: usize = 7 * limits::BODY_BYTES;
const LARGEST_PUBLIC_REQUEST: usize = 32 * 1024;

const HEADERS: [(header::HeaderName, &str); 4] = [
    // Nothing that a note or a model says can make the page load from elsewhere.
    (
        header::CONTENT_SECURITY_POLICY,
        "img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn guard(Extension(caller): Extension<Caller>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let (is_page, is_public) = (!path.starts_with("/api/"), path.starts_with("/api/public/"));
    let mut response = match (&caller.actor, path) {
        (Ok(_), "/login" | "/setup") => Redirect::to("/board").into_response(),
        (Err(_), "/login" | "/setup") | (Ok(_), _) if is_page => next.run(request).await,
        (Err(Error::SignedOut), _) if is_page => {
            let here: String = form_urlencoded::byte_serialize(request.uri().to_string().as_bytes()).collect();
            Redirect::to(&if path == "/" { "/login".to_owned() } else { format!("/login?next={here}") }).into_response()
        }
        _ if is_public => call(request, next, LARGEST_PUBLIC_REQUEST).await,
        (Ok(_), _) => call(request, next, LARGEST_REQUEST).await,
        (Err(error), _) if is_page => (api::status_of(error), error.to_string()).into_response(),
        (Err(error), _) => refuse(error),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Server functions read a body of any size, and answer 500 to every error.
async fn call(request: Request, next: Next, limit: usize) -> Response {
    let (parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, limit).await else {
        return refuse(&Problem::OverLimit { what: Limited::Body, limit: limits::BODY_BYTES }.into());
    };
    let response = next.run(Request::from_parts(parts, Body::from(body))).await;
    if response.status() != StatusCode::INTERNAL_SERVER_ERROR {
        return response;
    }
    let body = to_bytes(response.into_body(), LARGEST_PUBLIC_REQUEST).await.unwrap_or_default();
    refuse(&serde_json::from_slice(&body).unwrap_or(Error::Internal))
}

fn refuse(error: &Error) -> Response {
    (api::status_of(error), Json(error)).into_response()
}
