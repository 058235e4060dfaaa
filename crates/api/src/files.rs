//! Attached files, in and out. Neither direction holds more than a chunk in memory.

use std::time::Duration;

use axum::{
    Extension, Json,
    body::{Body, HttpBody},
    extract::{Path, Query, State},
    http::header,
    response::IntoResponse,
};
use domain::{Attachment, Error, Limited, NoteId, Result, limits};
use futures::{StreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use store::Upload;

use crate::{Api, Caller, Refusal};

/// An upload that sends nothing for this long is given up.
const SILENCE: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
pub struct Destination {
    note: NoteId,
    name: String,
}

#[derive(Serialize)]
pub struct Uploaded {
    /// What to put in the note's text, to show the file or link to it.
    markdown: String,
}

pub async fn upload(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(to): Query<Destination>,
    body: Body,
) -> Result<Json<Uploaded>, Refusal> {
    let actor = caller.actor?;
    Limited::File.check(body.size_hint().lower().try_into().unwrap_or(usize::MAX), limits::FILE_BYTES)?;
    let mut upload = api.store.begin_upload(&actor, to.note, &to.name).await?;
    match receive(&mut upload, body).await {
        Ok(file) => Ok(Json(Uploaded { markdown: file.markdown() })),
        Err(error) => {
            upload.abandon().await?;
            Err(error.into())
        }
    }
}

async fn receive(upload: &mut Upload<'_>, body: Body) -> Result<Attachment> {
    let mut pieces = body.into_data_stream();
    while let Some(piece) = tokio::time::timeout(SILENCE, pieces.next()).await.map_err(|_| Error::Unavailable)? {
        upload.write(&piece.map_err(|_| Error::Unavailable)?).await?;
    }
    upload.finish().await
}

/// A picture is shown. Anything else is a download of no particular type, so nothing uploaded ever runs on this site.
pub async fn download(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Path((id, _)): Path<(String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let (file, download) = api.store.file(&caller.actor?, id.parse()?).await?;
    let disposition = if file.image_type.is_some() { "inline" } else { "attachment" };
    let name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_DISPOSITION, format!("{disposition}; filename*=UTF-8''{name}")),
        (header::CONTENT_TYPE, file.image_type.unwrap_or_else(|| "application/octet-stream".to_owned())),
        (header::CONTENT_LENGTH, file.size.to_string()),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; style-src 'unsafe-inline'".to_owned()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::CACHE_CONTROL, "private, max-age=86400".to_owned()),
        (header::VARY, "cookie".to_owned()),
    ];
    let chunks = stream::try_unfold(download, |mut download| async move {
        download.chunk().await.map(|chunk| chunk.map(|chunk| (chunk, download)))
    });
    Ok((headers, Body::from_stream(chunks)))
}
