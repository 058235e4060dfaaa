//! Finds notes by title, to complete a link or a mention.

use domain::NoteSummary;
use leptos::{prelude::*, server_fn::codec::Json};

use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

/// By title, for completing a link or a mention.
#[server(input = Json)]
pub async fn suggest_notes(words: String) -> Result<Vec<NoteSummary>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.suggest_notes(&actor, &words, 20).await?)
}
