//! Imports the file in a request's body, or the files of a form.

use std::{convert::Infallible, io::Write, time::Duration};

use axum::{
    Extension, Json,
    body::{Body, Bytes, HttpBody},
    extract::{FromRequest, Multipart, Query, Request, State},
    http::header,
    response::{IntoResponse, Response},
};
use domain::{Error, ImportChoices, ImportNews, ImportProblem, Problem, RequestKey, Result, Tz, limits, parse_zone};
use formats::{import::Source, spool::Spool};
use futures::{Stream, StreamExt, channel::mpsc};
use serde::Deserialize;
use store::Actor;
use tokio::sync::Semaphore;

use crate::{Api, Caller, Refusal, files::SILENCE, heavy::spawn_heavy};

/// Their text is held in memory whole, so few are read at a time.
static IMPORTS: Semaphore = Semaphore::const_new(2);
pub const WAIT_FOR_TURN: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct Upload {
    #[serde(default)]
    name: String,
    #[serde(default)]
    time_zone: String,
    /// [`ImportChoices`] as JSON.
    choices: Option<String>,
    answer: Option<Answer>,
    /// An idempotency key. Sending the file again with it returns the first report.
    key: Option<RequestKey>,
}

/// Without one, the answer is the report.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Answer {
    /// Nothing is stored.
    Preview,
    /// Lines of [`ImportNews`].
    Progress,
}

pub async fn upload(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(upload): Query<Upload>,
    request: Request,
) -> Result<Response, Refusal> {
    let actor = Actor { request_key: upload.key, ..caller.actor()? };
    if !actor.may_write {
        return Err(Error::Forbidden.into());
    }
    let choices: ImportChoices = serde_json::from_str(upload.choices.as_deref().unwrap_or("{}"))
        .map_err(|error| Problem::Argument(format!("The choices are not valid: {error}.")))?;
    let source = receive(&api, upload.name, request).await?;
    let turn = tokio::time::timeout(WAIT_FOR_TURN, IMPORTS.acquire()).await.map_err(|_| Error::Unavailable)?;
    let (zone, hosting) = (parse_zone(&upload.time_zone).unwrap_or(Tz::UTC), api.hosting.clone());
    let read = move || (formats::import::read(source, &choices, zone, hosting.data_dir.as_deref()), choices, turn);
    let (imported, choices, turn) = store::blocking(read).await?;
    let imported = imported?;
    if upload.answer == Some(Answer::Preview) {
        return Ok(Json(api.store.preview_import(&actor, &imported, &choices).await?).into_response());
    }

    let (sender, news) = mpsc::unbounded();
    // A task of its own, so that an import whose file has arrived outlives its connection.
    let stored = spawn_heavy(async move {
        let progress = |percent| _ = sender.unbounded_send(ImportNews::Percent(percent));
        let outcome = api.store.import(&actor, &imported, &choices, &progress).await;
        _ = sender.unbounded_send(outcome.clone().map_or_else(ImportNews::Failed, ImportNews::Done));
        drop(turn);
        outcome
    });
    if upload.answer.is_none() {
        return Ok(Json(stored.await.map_err(|_| Error::Internal)??).into_response());
    }
    let lines = news.map(|news| Ok::<_, Infallible>(format!("{}\n", serde_json::json!(news))));
    Ok(([("content-type", "application/x-ndjson"), ("x-accel-buffering", "no")], Body::from_stream(lines))
        .into_response())
}

async fn receive(api: &Api, name: String, request: Request) -> Result<Source> {
    if request.body().size_hint().lower() > limits::IMPORT_BYTES as u64 {
        return Err(ImportProblem::TooLarge.into());
    }
    let mut spool = Spool::new(api.hosting.data_dir.as_deref()).map_err(ImportProblem::from)?;
    let is_form =
        request.headers().get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"multipart/"));
    if !is_form {
        pour(request.into_body().into_data_stream(), &mut spool).await?;
        return Ok(Source::Uploads(vec![(if name.is_empty() { "Import".to_owned() } else { name }, spool.cut())]));
    }
    let (mut form, mut files) = (Multipart::from_request(request, &()).await.map_err(cut)?, Vec::new());
    while let Some(field) = tokio::time::timeout(SILENCE, form.next_field()).await.map_err(cut)?.map_err(cut)? {
        if files.len() == limits::IMPORT_ITEMS {
            return Err(ImportProblem::TooManyItems.into());
        }
        // Browsers write a quote so.
        let path = field.file_name().unwrap_or_default().replace("%22", "\"");
        pour(field, &mut spool).await?;
        files.push((path, spool.cut()));
    }
    Ok(Source::Uploads(files))
}

async fn pour<E>(
    mut pieces: impl Stream<Item = Result<Bytes, E>> + Unpin,
    spool: &mut Spool,
) -> Result<(), ImportProblem> {
    while let Some(piece) = tokio::time::timeout(SILENCE, pieces.next()).await.map_err(cut)? {
        spool.write_all(&piece.map_err(cut)?)?;
        if spool.size() > limits::IMPORT_BYTES as u64 {
            return Err(ImportProblem::TooLarge);
        }
    }
    Ok(())
}

fn cut<E>(_: E) -> ImportProblem {
    ImportProblem::Truncated
}
