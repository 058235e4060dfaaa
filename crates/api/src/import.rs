//! Imports the file in a request's body.

use axum::{
    Extension, Json,
    body::{Body, HttpBody, to_bytes},
    extract::{Query, State},
};
use domain::{Error, ImportProblem, ImportReport, Tz, limits, parse_zone};
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::{Api, Caller, Refusal};

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    time_zone: String,
}

pub async fn upload(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(upload): Query<Upload>,
    body: Body,
) -> Result<Json<ImportReport>, Refusal> {
    // A file is held in memory whole, so few are read at a time.
    static IMPORTS: Semaphore = Semaphore::const_new(2);

    let actor = caller.actor()?;
    if !actor.may_write {
        return Err(Error::Forbidden.into());
    }
    if body.size_hint().lower() > limits::IMPORT_BYTES as u64 {
        return Err(ImportProblem::TooLarge.into());
    }
    let _turn = IMPORTS.acquire().await;
    let bytes = to_bytes(body, limits::IMPORT_BYTES).await.map_err(|_| ImportProblem::Truncated)?;
    let zone = parse_zone(&upload.time_zone).unwrap_or(Tz::UTC);
    let read = tokio::task::spawn_blocking(move || formats::trello::read(&bytes, &upload.name, zone));
    let board = read.await.map_err(|_| Error::Internal)??;
    Ok(Json(api.store.import_board(&actor, &board).await?))
}
