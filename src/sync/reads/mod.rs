//! What the replica asks the server. A page's first HTML has the first answers, as its seed.

mod personal;
#[cfg(feature = "ssr")]
pub mod server;

use domain::{
    NoteId,
    replica::{Catalog, Found, LoadedNote, NoteRow, NoteText, Patch, Query},
};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

pub use self::personal::Personal;
use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::request;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Seed {
    pub change: i64,
    pub catalog: Catalog,
    pub personal: Personal,
    /// The page's board or list.
    pub view: Option<(Query, Found)>,
    /// It has a script of its own, which only the panel's code can read.
    #[serde(skip)]
    pub note: Option<SeededNote>,
}

/// The note that the address names, which may not exist.
pub type SeededNote = (NoteId, Option<LoadedNote>);

#[cfg(not(feature = "ssr"))]
static SEED: std::sync::Mutex<Option<Seed>> = std::sync::Mutex::new(None);

impl Seed {
    /// The page's own. In the browser it is there once.
    pub fn take() -> Option<Self> {
        #[cfg(feature = "ssr")]
        return with_context(|request: &axum::http::request::Parts| {
            request.extensions.get::<std::sync::Arc<Self>>().map(|seed| Self::clone(seed))
        })?;
        #[cfg(not(feature = "ssr"))]
        SEED.lock().ok()?.take()
    }

    #[cfg(feature = "hydrate")]
    pub fn install(self) {
        _ = SEED.lock().map(|mut seed| seed.replace(self));
    }
}

#[server(input = Json)]
pub async fn load_patch(since: i64) -> Result<Patch, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.patch(&actor, since).await?)
}

#[server(input = Json)]
pub async fn run_query(query: Query, with_rows: bool) -> Result<Found, AppError> {
    let (api, actor) = (request::api(), request::caller()?.actor()?);
    let answer = server::answer(&api, &actor, request::clock(), &query, domain::limits::CARDS_SHOWN).await?;
    let rows = if with_rows { server::rows(&api.store, &actor, &query, &answer).await? } else { Vec::new() };
    Ok(Found { answer, rows })
}

/// With a change that they are at least as new as.
#[server(input = Json)]
pub async fn load_rows(ids: Vec<NoteId>) -> Result<(i64, Vec<NoteRow>), AppError> {
    let (store, actor) = request::signed_in()?;
    domain::Limited::Items.check(ids.len(), domain::limits::ROWS_FETCHED)?;
    Ok((store.latest_change(&actor).await?, store.rows_and_references(&actor, &ids).await?))
}

/// The text comes only if its version is later than `known`.
#[server(input = Json)]
pub async fn load_note(id: NoteId, known: i64) -> Result<LoadedNote, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(server::note(&store, &actor, id, known).await?)
}

#[server(input = Json)]
pub async fn load_texts(ids: Vec<NoteId>) -> Result<Vec<(NoteId, NoteText)>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.note_texts(&actor, &ids).await?)
}

#[server(input = Json)]
pub async fn load_personal() -> Result<Personal, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(server::personal(&store, &request::assistant(), &actor, &expect_context()).await?)
}
