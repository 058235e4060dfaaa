//! Refuses at once what the process has no room for, so that overload does not grow its memory.

use std::time::Duration;

use axum::{
    body::{Body, HttpBody},
    extract::Request,
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
};
use domain::{Error, limits};
use futures::{StreamExt, stream};
use tokio::sync::Semaphore;

use crate::Refusal;

static SLOTS: Semaphore = Semaphore::const_new(limits::REQUESTS_AT_ONCE);
static LARGE_BODY_BYTES: Semaphore = Semaphore::const_new(limits::BODY_BYTES_AT_ONCE);

/// A request takes its slot only once this much has come, or all of it. A stranger may send no more, and so cannot
/// hold a slot by sending slowly.
const FIRST_BYTES: usize = 64 * 1024;
const FIRST_BYTES_WITHIN: Duration = Duration::from_secs(30);

pub fn running() -> usize {
    limits::REQUESTS_AT_ONCE - SLOTS.available_permits()
}

/// For routes that hold their request's body in memory.
pub async fn admit(request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let size = body.size_hint().upper().map_or(limits::CALL_BYTES, |size| size.min(limits::CALL_BYTES as u64) as usize);
    let Ok(Ok((body, is_large))) = tokio::time::timeout(FIRST_BYTES_WITHIN, begun(body)).await else {
        return StatusCode::REQUEST_TIMEOUT.into_response();
    };
    match LARGE_BODY_BYTES.try_acquire_many(if is_large { size as u32 } else { 0 }) {
        Ok(_room) => admit_stream(Request::from_parts(parts, body), next).await,
        Err(_) => busy(),
    }
}

/// For routes that check the caller first, and then pass the body on piece by piece.
pub async fn admit_stream(request: Request, next: Next) -> Response {
    match SLOTS.try_acquire() {
        Ok(_slot) => next.run(request).await,
        Err(_) => busy(),
    }
}

pub fn busy() -> Response {
    Refusal(Error::Unavailable).into_response()
}

/// The same body once its start is here, and whether more may follow.
async fn begun(body: Body) -> Result<(Body, bool), axum::Error> {
    let (mut rest, mut start) = (body.into_data_stream(), Vec::new());
    while start.len() <= FIRST_BYTES {
        let Some(piece) = rest.next().await else { return Ok((start.into(), false)) };
        start.extend_from_slice(&piece?);
    }
    Ok((Body::from_stream(stream::iter([Ok(start.into())]).chain(rest)), true))
}
