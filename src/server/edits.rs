//! Where browsers send their edits. The outbox posts to `apply_edit` by itself, and tabs of release 0.1 call all three.

use domain::{Applied, Creation, Edit, NoteId, RequestKey, TextSave};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::platform::{error::AppError, request};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyedCreation {
    key: RequestKey,
    #[serde(flatten)]
    note: Creation,
}

#[server(input = Json)]
async fn apply_edit(key: RequestKey, edit: Edit) -> Result<Applied, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.apply_edit(&actor.with_key(key), edit).await?)
}

#[server(input = Json)]
async fn create_note(creation: KeyedCreation) -> Result<(), AppError> {
    apply_edit(creation.key, Edit::Create(creation.note)).await.map(drop)
}

#[server(input = Json)]
async fn save_text(
    key: RequestKey,
    id: NoteId,
    version: i64,
    title: String,
    body: String,
    overrides: bool,
) -> Result<i64, AppError> {
    let save = TextSave { overrides, ..TextSave::new(id, version, title, body) };
    Ok(apply_edit(key, Edit::SaveText(save)).await?.version)
}
