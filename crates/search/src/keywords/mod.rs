//! Search by words: one Tantivy index for each workspace, which catches up from the change log before it answers.

mod fillers;
mod folder;
mod index;
mod ranking;
mod snippet;
mod stems;
mod syntax;
mod tokens;
mod variants;
mod words;

use std::{path::Path, sync::Arc};

use domain::{Error, NoteId, Result, WorkspaceId, text};
use store::{Actor, NoteFilter, Store};
use tantivy::Searcher;

use self::{folder::Folder, index::Index, ranking::Reading};
pub use self::{
    ranking::{EVERY_WORD_SCORE, Ranking},
    snippet::Marker,
    stems::Stems,
    syntax::gist,
};
use crate::{Need, Shelves, blocking, scope::Scope, texts};

const NOTES_PER_READ: usize = 200;

#[derive(Default)]
pub struct Keywords {
    /// Without one, indexes are kept in memory.
    folder: Option<Folder>,
    indexes: Shelves<Option<Index>>,
}

impl Keywords {
    pub fn under(parent: &Path) -> Self {
        let folder = Folder::claim(parent).inspect_err(|error| {
            tracing::warn!("the search index stays in memory, because {} cannot be used: {error}", parent.display());
        });
        Self { folder: folder.ok(), indexes: Shelves::default() }
    }

    /// The query is read more and more freely until it finds something. Only what is in scope counts as something, so
    /// the results do not betray which words a hidden note has.
    pub async fn rank(searcher: Searcher, query: &str, need: Need, scope: Arc<Scope>) -> Result<Ranking> {
        let query = query.to_owned();
        blocking(move || {
            let mut ranking = Ranking::default();
            for (needs_every_word, forgives) in [(true, false), (true, true), (false, false), (false, true)] {
                if ranking.notes.is_empty() && !(needs_every_word && need == Need::AnyWord) {
                    ranking = ranking::rank(&searcher, &query, Reading { needs_every_word, forgives }, &scope)?;
                }
            }
            Ok(ranking)
        })
        .await
    }

    /// The notes that hold the query as it stands, the latest first. Emoji and the middles of words are in no index.
    pub async fn scan(store: &Store, actor: &Actor, query: &str, filter: &NoteFilter) -> Result<Vec<(u64, f32)>> {
        if text::fold(query).trim().is_empty() {
            return Ok(Vec::new());
        }
        let notes = store.latest_passing(actor, &NoteFilter { contains: query.to_owned(), ..filter.clone() }).await?;
        let count = notes.len() as f32;
        Ok(notes
            .into_iter()
            .map(NoteId::to_number)
            .zip(0..)
            .map(|(key, place)| (key, 1.0 - place as f32 / count / 10.0))
            .collect())
    }

    /// It has all that was saved before this call.
    pub async fn searcher(&self, store: &Store, actor: &Actor) -> Result<Searcher> {
        let (shelf, path) = (self.indexes.of(actor.workspace), self.folder.as_ref().map(|it| it.of(actor.workspace)));
        let (store, actor) = (store.clone(), actor.clone());
        // A task of its own, so that a caller who gives up leaves no index half updated.
        let task = tokio::spawn(async move {
            let mut shelf = shelf.lock().await;
            shelf.take_if(|index| index.is_truncated());
            if let (None, Some(path)) = (&*shelf, path.clone()) {
                *shelf = blocking(move || Ok(Index::open(&path).ok())).await?;
            }
            match catch_up(&mut shelf, path.as_deref(), &store, &actor).await {
                // Its files may have been damaged or deleted. The shelf is empty now, so this builds a new one.
                Err(Error::Internal) => catch_up(&mut shelf, path.as_deref(), &store, &actor).await,
                outcome => outcome,
            }
        });
        task.await.map_err(|_| Error::Internal)?
    }

    /// Brings the index on disk up to date if it lacks this change, and leaves it closed if it was.
    pub async fn build_through(&self, store: &Store, actor: &Actor, change: i64) -> Result<()> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.of(actor.workspace)) else { return Ok(()) };
        if blocking(move || Ok(Index::mark_at(&path).is_ok_and(|mark| mark.number >= change))).await? {
            return Ok(());
        }
        let shelf = self.indexes.of(actor.workspace);
        let was_closed = shelf.lock().await.is_none();
        self.searcher(store, actor).await?;
        shelf.lock().await.take_if(|_| was_closed);
        Ok(())
    }

    /// Drops the indexes of workspaces that are not among these.
    pub fn keep_only(&self, workspaces: &[WorkspaceId]) {
        self.indexes.keep_only(workspaces);
        self.folder.iter().for_each(|folder| folder.keep_only(workspaces));
    }
}

async fn catch_up(shelf: &mut Option<Index>, path: Option<&Path>, store: &Store, actor: &Actor) -> Result<Searcher> {
    let changed = store.changed_texts(actor, shelf.as_ref().and_then(|index| index.mark)).await?;
    let (path, count) = (path.map(Path::to_owned), changed.notes.len());
    let mut index = match shelf.take().filter(|_| !changed.from_nothing) {
        Some(index) => index,
        None => blocking(move || Index::create(path.as_deref())).await?,
    };
    if count > 0 {
        let mut update = blocking(move || index.update(count)).await?;
        for ids in changed.notes.chunks(NOTES_PER_READ) {
            let (texts, stale) = (
                texts::load(store, actor.workspace, ids).await?,
                if changed.from_nothing { Vec::new() } else { ids.to_vec() },
            );
            update = blocking(move || update.replace(&stale, texts).map(|()| update)).await?;
        }
        index = blocking(move || update.commit(changed.latest)).await?;
    }
    index.mark = Some(changed.latest);
    Ok(shelf.insert(index).searcher())
}
