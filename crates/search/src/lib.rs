//! Ranked search of notes. The index only ranks: the store decides what a reader may have of that ranking.

mod index;
mod snippet;
mod words;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use domain::{Error, Limited, NoteId, NoteSummary, Result, WorkspaceId, limits};
use store::{Actor, NoteFilter, Page, Store};

use crate::index::Keywords;

const NOTES_PER_READ: usize = 200;

/// One index for each workspace, built in memory when it is first searched. Cheap to clone.
#[derive(Clone, Default)]
pub struct Search(Arc<Mutex<HashMap<WorkspaceId, Arc<Shelf>>>>);

/// With the number of the last change that it holds.
type Shelf = tokio::sync::Mutex<Option<(Keywords, i64)>>;

pub struct Found {
    /// The best first, each with the part of its text that matches.
    pub notes: Vec<(NoteSummary, String)>,
    pub total: usize,
}

impl Search {
    /// A note needs only one of the words. What was saved before this call is found.
    pub async fn find(
        &self,
        store: &Store,
        actor: &Actor,
        query: &str,
        filter: &NoteFilter,
        limit: usize,
    ) -> Result<Found> {
        Limited::Text.check(query.chars().count(), limits::SEARCH)?;
        let (notes, total) = if words::of(query).next().is_some() {
            store.first_passing(actor, &self.rank(store, actor, query).await?, filter, limit).await?
        } else {
            // Symbols and emoji are not in the index.
            let filter = NoteFilter { contains: query.to_owned(), ..filter.clone() };
            store.list_notes(actor, &filter, Page::latest(limit)).await.map(|page| (page.notes, page.total))?
        };
        let texts = store.texts_to_index(actor, &notes.iter().map(|note| note.id).collect::<Vec<_>>()).await?;
        let query = query.to_owned();
        let mut snippets: HashMap<_, _> =
            blocking(move || Ok(texts.into_iter().map(|text| (text.id, snippet::best(&text.body, &query))).collect()))
                .await?;
        let notes = notes.into_iter().map(|note| (snippets.remove(&note.id).unwrap_or_default(), note));
        Ok(Found { notes: notes.map(|(snippet, note)| (note, snippet)).collect(), total })
    }

    async fn rank(&self, store: &Store, actor: &Actor, query: &str) -> Result<Vec<NoteId>> {
        let shelf = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(actor.workspace).or_default().clone();
        let (store, actor, query) = (store.clone(), actor.clone(), query.to_owned());
        // A task of its own, so that a caller who gives up leaves no index half updated.
        let ranking = tokio::spawn(async move {
            let searcher = catch_up(&mut *shelf.lock().await, &store, &actor).await?;
            blocking(move || index::rank(&searcher, &query)).await
        });
        ranking.await.map_err(|_| Error::Internal)?
    }
}

/// A failure on the way leaves no index, and the next search builds a new one.
async fn catch_up(shelf: &mut Option<(Keywords, i64)>, store: &Store, actor: &Actor) -> Result<tantivy::Searcher> {
    let (latest, changed) = store.changed_texts(actor, shelf.as_ref().map(|(_, known)| *known)).await?;
    let mut keywords = match shelf.take() {
        Some((keywords, _)) => keywords,
        None => blocking(Keywords::new).await?,
    };
    if !changed.is_empty() {
        let mut update = blocking(move || keywords.update()).await?;
        for ids in changed.chunks(NOTES_PER_READ).map(<[_]>::to_vec) {
            let texts = store.texts_to_index(actor, &ids).await?;
            update = blocking(move || update.replace(&ids, texts).map(|()| update)).await?;
        }
        keywords = blocking(move || update.commit()).await?;
    }
    Ok(shelf.insert((keywords, latest)).0.searcher())
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> tantivy::Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Internal)?.map_err(|error| {
        tracing::error!("search index: {error}");
        Error::Internal
    })
}
