//! Attached files, in and out. Neither direction holds more than a chunk in memory.

use std::time::Duration;

use axum::{
    Extension, Json,
    body::{Body, HttpBody},
    extract::{Path, Query, State},
    http::{StatusCode, header},
    response::IntoResponse,
};
use domain::{Attachment, Error, FileId, Limited, NoteId, RequestKey, Result, limits};
use futures::{StreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use store::{Actor, Download, Upload, Visitor};

use crate::{Api, Caller, Refusal, status_of};

/// An upload that sends nothing for this long is given up.
pub const SILENCE: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct Destination {
    note: NoteId,
    name: String,
    /// By which the tab can undo it, and send it again.
    key: Option<RequestKey>,
    /// The id that the tab has already linked to.
    file: Option<FileId>,
}

#[derive(Serialize)]
pub struct Uploaded {
    /// What to put in the note's text, to show the file or link to it.
    markdown: String,
    /// The one that was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<RequestKey>,
}

pub async fn upload(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(to): Query<Destination>,
    body: Body,
) -> Result<Json<Uploaded>, Refusal> {
    let actor = Actor { request_key: to.key, ..caller.actor()? };
    check_length(&body)?;
    if let (Some(key), Some(id)) = (to.key, to.file)
        && !api.store.changes_under_keys(&actor, &[key]).await?.is_empty()
    {
        // A browser that is still sending would take an early answer for a lost connection.
        body.into_data_stream().take_while(|piece| std::future::ready(piece.is_ok())).count().await;
        return Ok(Json(Uploaded { markdown: api.store.file(&actor, id).await?.0.markdown(), key: to.key }));
    }
    let mut upload =
        api.store.begin_upload_as(&actor, to.file.unwrap_or_else(FileId::random), to.note, &to.name).await?;
    let file = async {
        receive(&mut upload, body).await?;
        api.store.finish_upload(&actor, to.note, &mut upload).await
    };
    let file = file.await;
    Ok(Json(Uploaded { markdown: or_abandon(file, upload).await?.markdown(), key: to.key }))
}

/// The secret in the address is all the authority that this needs. It answers in plain text, for a terminal.
pub async fn upload_from_shell(
    State(api): State<Api>,
    Extension(visitor): Extension<Visitor>,
    Path(secret): Path<String>,
    body: Body,
) -> (StatusCode, String) {
    let held = async {
        check_length(&body)?;
        let mut upload = api.store.guard(&visitor, api.store.open_upload(&secret).await).await?;
        let file = async {
            receive(&mut upload, body).await?;
            api.store.hold_upload(&mut upload).await
        };
        let file = file.await;
        or_abandon(file, upload).await
    };
    match held.await {
        Ok(file) => {
            (StatusCode::OK, format!("Received {} bytes. Now call attach_upload with {}.\n", file.size, file.id))
        }
        Err(Error::NotFound) => {
            (StatusCode::NOT_FOUND, "This address has expired or was used. Call create_upload again.\n".into())
        }
        Err(error) => (status_of(&error), format!("{error}\n")),
    }
}

fn check_length(body: &Body) -> Result<()> {
    Limited::File.check(body.size_hint().lower().try_into().unwrap_or(usize::MAX), limits::FILE_BYTES)
}

async fn receive(upload: &mut Upload<'_>, body: Body) -> Result<()> {
    let mut pieces = body.into_data_stream();
    while let Some(piece) = tokio::time::timeout(SILENCE, pieces.next()).await.map_err(|_| Error::Unavailable)? {
        upload.write(&piece.map_err(|_| Error::Unavailable)?).await?;
    }
    Ok(())
}

async fn or_abandon(file: Result<Attachment>, upload: Upload<'_>) -> Result<Attachment> {
    if file.is_err() {
        upload.abandon().await?;
    }
    file
}

pub async fn download(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Path((id, _)): Path<(String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    Ok(send(api.store.file(&caller.actor()?, id.parse()?).await?, "private, max-age=86400"))
}

/// For whoever holds a shared link.
pub async fn download_shared(
    State(api): State<Api>,
    Extension(visitor): Extension<Visitor>,
    Path((secret, note, file)): Path<(String, String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let guest = api.store.guest(&secret, &visitor).await?;
    Ok(send(guest.file(note.parse()?, file.parse()?).await?, "private, max-age=300"))
}

/// A picture is shown. Anything else is a download of no particular type, so nothing uploaded ever runs on this site.
fn send((file, download): (Attachment, Download), caching: &'static str) -> impl IntoResponse {
    let manner = if file.image_type.is_some() { "inline" } else { "attachment" };
    let headers = [
        (header::CONTENT_DISPOSITION, disposition(manner, &file.name)),
        (header::CONTENT_TYPE, file.image_type.unwrap_or_else(|| "application/octet-stream".to_owned())),
        (header::CONTENT_LENGTH, file.size.to_string()),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; style-src 'unsafe-inline'".to_owned()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::VARY, "cookie".to_owned()),
    ];
    let chunks = stream::try_unfold(download, |mut download| async move {
        download.chunk().await.map(|chunk| chunk.map(|chunk| (chunk, download)))
    });
    (headers, Body::from_stream(chunks))
}

pub fn disposition(manner: &str, name: &str) -> String {
    format!("{manner}; filename*=UTF-8''{}", utf8_percent_encode(name, NON_ALPHANUMERIC))
}
