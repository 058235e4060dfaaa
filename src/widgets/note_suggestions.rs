//! Finds notes by title, to complete a link or a mention.

use domain::{
    NoteSummary,
    replica::{NoteRow, Workspace},
};
use leptos::{prelude::*, server_fn::codec::Json};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    sync::replica::Rows,
};

const MOST: usize = 20;

/// By title, for completing a link or a mention. Offline they are those that the device has.
pub async fn suggestions(rows: Rows, words: String) -> Vec<NoteSummary> {
    let (wanted, found) = (browser::fold(&words), suggest_notes(words).await);
    let fits =
        |_: &Workspace, row: &NoteRow| wanted.split_whitespace().all(|word| browser::fold(&row.title).contains(word));
    found.unwrap_or_else(|_| on_device(rows, &fits))
}

/// The latest notes with a title that the device has and that fit.
pub fn on_device(rows: Rows, fits: &dyn Fn(&Workspace, &NoteRow) -> bool) -> Vec<NoteSummary> {
    let Some(shown) = rows.shown.try_read_untracked() else { return Vec::new() };
    let found = shown.latest().into_iter().filter(|row| !row.title.is_empty() && fits(&shown, row));
    found.take(MOST).map(|row| shown.summary(row)).collect()
}

#[server(input = Json)]
async fn suggest_notes(words: String) -> Result<Vec<NoteSummary>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.suggest_notes(&actor, &words, MOST as i64).await?)
}
