//! Downloads of a workspace, a board, a note or a list. Each is written whole before its first byte goes out.

use std::{fs::File, os::unix::fs::FileExt};

use axum::{
    Extension,
    body::Body,
    extract::{Query, State},
    http::header,
    response::IntoResponse,
};
use domain::{BoardRef, Clock, Error, NoteId, RequestKey, Result, Tz, View, WorkspaceId, parse_zone};
use futures::{StreamExt, stream};
use serde::Deserialize;
use store::{Actor, Extent, NoteFilter, Page};
use tokio::sync::Semaphore;
use transfer::export::{self, unwritten};

use crate::{Api, Caller, Refusal, files::disposition, heavy::spawn_heavy, import::WAIT_FOR_TURN};

/// Each holds a connection to the database.
static EXPORTS: Semaphore = Semaphore::const_new(2);
const PIECE_BYTES: u64 = 256 * 1024;

#[derive(Deserialize)]
pub struct ExportQuery {
    #[serde(default)]
    format: Format,
    /// `workspace`, or the id of a note with or without a board. Without it, all notes.
    of: Option<String>,
    /// For CSV: the query of the page whose filters and order apply.
    #[serde(default)]
    view: String,
    #[serde(default)]
    time_zone: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Format {
    #[default]
    Zip,
    Csv,
}

pub async fn download(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(wanted): Query<ExportQuery>,
) -> Result<impl IntoResponse, Refusal> {
    let actor = caller.actor()?;
    let board = wanted
        .of
        .as_deref()
        .map(|of| if of == "workspace" { Ok(BoardRef::Workspace) } else { of.parse().map(BoardRef::Note) });
    let board = board.transpose()?;
    let extent = board.map_or(Extent::Workspace, Extent::Board);
    let name = formats::export::portable(&export::name(&api.store, &actor, extent).await?);
    let turn = tokio::time::timeout(WAIT_FOR_TURN, EXPORTS.acquire()).await.map_err(|_| Error::Unavailable)?;
    let file = formats::spool::scratch_file(api.hosting.data_dir.as_deref()).map_err(unwritten)?;
    let (name, media_type) = match wanted.format {
        Format::Zip => (name + ".zip", "application/zip"),
        Format::Csv => (name + ".csv", "text/csv; charset=utf-8"),
    };
    let written = spawn_heavy(async move {
        let _turn = turn;
        match wanted.format {
            Format::Zip => export::vault(&api.store, &actor, extent, &file).await?,
            Format::Csv => {
                let clock = Clock { now: chrono::Utc::now(), zone: parse_zone(&wanted.time_zone).unwrap_or(Tz::UTC) };
                let listed = listed(&api, &actor, clock, View::from_query(&wanted.view), board.is_some()).await?;
                export::sheet(&api.store, &actor, listed, board, clock.zone, &file).await?
            }
        };
        Ok::<_, Error>(file)
    });
    let file = written.await.map_err(|_| Error::Internal)??;
    let size = file.metadata().map_err(unwritten)?.len();
    let headers = [
        (header::CONTENT_DISPOSITION, disposition("attachment", &name)),
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_LENGTH, size.to_string()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    Ok((headers, body_of(file, size)))
}

/// See [`transfer::relocate`]. It takes its turn among the exports.
pub async fn move_to_workspace(api: Api, actor: Actor, what: (NoteId, WorkspaceId), key: RequestKey) -> Result<usize> {
    let turn = tokio::time::timeout(WAIT_FOR_TURN, EXPORTS.acquire()).await.map_err(|_| Error::Unavailable)?;
    let moved = spawn_heavy(async move {
        let _turn = turn;
        transfer::relocate::move_to_workspace(&api.store, &actor, what, key, api.hosting.data_dir.as_deref()).await
    });
    moved.await.map_err(|_| Error::Internal)?
}

/// A list is searched, where a board only looks for the words.
async fn listed(api: &Api, actor: &Actor, clock: Clock, view: View, is_board: bool) -> Result<(NoteFilter, Page)> {
    let (mut filter, _) = api.store.view_filter(actor, clock, &view.filters).await?;
    if !is_board && !std::mem::take(&mut filter.contains).is_empty() {
        let matches =
            api.search.matches(&api.store, actor, search::Query::typed(&view.filters.search, &filter)).await?;
        filter.among = Some(matches.notes());
    }
    let sort = api.store.sort_for(actor, &view.order.by).await?;
    Ok((filter, Page { sort, descending: view.order.descending, pinned_first: true, ..Page::latest(0) }))
}

fn body_of(file: File, size: u64) -> Body {
    Body::from_stream(stream::iter((0..size).step_by(PIECE_BYTES as usize)).map(move |start| {
        let mut piece = vec![0; PIECE_BYTES.min(size - start) as usize];
        file.read_exact_at(&mut piece, start).map(|()| piece).map_err(|_| Error::Internal)
    }))
}
