//! Gives each request an id, and a line in the log.
//!
//! The line names the route and never the address, which may hold a secret or what somebody searched for.

use std::time::Instant;

use axum::{
    extract::{MatchedPath, Request},
    http::{HeaderValue, StatusCode, header},
    middleware::Next,
    response::Response,
};
use domain::RequestKey;
use tracing::Instrument;

use crate::metrics;

const REQUEST_ID: &str = "x-request-id";
const LONGEST_ID: usize = 64;

pub async fn observe(mut request: Request, next: Next) -> Response {
    let (started, id, method) = (Instant::now(), id_of(&request), request.method().clone());
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str);
    let route = route.strip_prefix("/w/{workspace}").unwrap_or(route).to_owned();
    // At this level it is there whatever is logged.
    let span = tracing::error_span!("request", request_id = id);
    request.extensions_mut().insert(span.clone());
    let mut response = next.run(request).instrument(span.clone()).await;

    let (status, taken) = (response.status().as_u16(), started.elapsed());
    span.in_scope(|| tracing::info!(%method, route, status, millis = taken.as_micros() as f64 / 1e3, "answered"));
    metrics::count(route, status, taken);
    if response.status() == StatusCode::SERVICE_UNAVAILABLE {
        response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
    }
    _ = HeaderValue::try_from(id).map(|id| response.headers_mut().insert(REQUEST_ID, id));
    response
}

/// A proxy's, if it gave one.
fn id_of(request: &Request) -> String {
    let is_plain = |id: &&str| {
        (1..=LONGEST_ID).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let given = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok()).filter(is_plain);
    given.map_or_else(|| RequestKey::random().to_string(), str::to_owned)
}
