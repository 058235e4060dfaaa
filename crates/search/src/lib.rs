//! Ranked search of notes, by words and by meaning. The indexes only rank: the store decides what a reader may have.

mod keywords;
mod matches;
mod meaning;
mod scope;
mod texts;

use std::{
    collections::{HashMap, HashSet},
    path::Path,
    sync::Arc,
    time::Duration,
};

use domain::{Error, Limited, MeaningStatus, NoteId, NoteSummary, Result, WorkspaceId, limits};
use futures::future::OptionFuture;
pub use keywords::Stems;
pub use matches::{Matches, Mode};
pub use meaning::Choice;
use parking_lot::Mutex;
use store::{Actor, NoteFilter, Store};
pub use texts::file_text;

use crate::{
    keywords::Keywords,
    meaning::{Meaning, Nearness, Sense},
    scope::Scope,
};

const TIDY_EVERY: Duration = Duration::from_secs(600);
const LOOK_FOR_IMPORTS_EVERY: Duration = Duration::from_secs(5);
const RELATED_NOTES: usize = 5;
const LEAST_NEARNESS_AMONG_FEW: f32 = 1.0;

/// Cheap to clone. The default goes by words alone, and keeps its indexes in memory.
#[derive(Clone, Default)]
pub struct Search {
    keywords: Arc<Keywords>,
    meaning: Arc<Meaning>,
}

/// How many of a query's words a note needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// For models, which give synonyms.
    AnyWord,
    /// For people, who add words to narrow a list. If no note has them all, any will do.
    EveryWord,
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub text: &'a str,
    pub need: Need,
    pub mode: Mode,
    pub filter: &'a NoteFilter,
}

impl<'a> Query<'a> {
    /// As a person types it.
    pub fn typed(text: &'a str, filter: &'a NoteFilter) -> Self {
        Self { text, need: Need::EveryWord, mode: Mode::Hybrid, filter }
    }
}

impl Search {
    /// Keeps its keyword indexes under `folder`. Nothing is embedded until [`Search::work`] runs.
    pub fn new(folder: Option<&Path>, choice: Choice) -> Self {
        Self {
            keywords: Arc::new(folder.map(Keywords::under).unwrap_or_default()),
            meaning: Arc::new(Meaning::new(choice)),
        }
    }

    /// Embeds notes as they change, indexes imports ahead of the first search, and clears away what is no longer needed. Never returns.
    pub async fn work(self, store: Store) {
        let tidy = async {
            loop {
                if let Ok(workspaces) = store.workspace_ids().await {
                    self.keywords.keep_only(&workspaces);
                    self.meaning.keep_only(&workspaces);
                }
                tokio::time::sleep(TIDY_EVERY).await;
                _ = store.forget_unused_models(self.meaning.model().map(|model| model.id)).await;
            }
        };
        let build_ahead = async {
            let mut built = HashMap::new();
            loop {
                for (owner, import) in store.latest_imports().await.unwrap_or_default() {
                    if built.insert(owner.workspace, import) != Some(import) {
                        _ = self.keywords.build_through(&store, &owner, import).await;
                    }
                }
                tokio::time::sleep(LOOK_FOR_IMPORTS_EVERY).await;
            }
        };
        tokio::join!(tidy, build_ahead, self.meaning.work(&store));
    }

    /// What was saved before this call is found by its words. Without a working model, words are all that count.
    pub async fn matches(&self, store: &Store, actor: &Actor, query: Query<'_>) -> Result<Matches> {
        let Query { text, need, mode, filter } = query;
        Limited::Text.check(text.chars().count(), limits::SEARCH)?;
        let model = self.meaning.model().filter(|_| mode != Mode::Keyword);
        let vectors = OptionFuture::from(model.as_ref().map(|model| model.vectors(store, actor.workspace)));
        // The scope comes after the indexes, so that it knows of every note that they have.
        let (searcher, vectors) = tokio::join!(self.keywords.searcher(store, actor), vectors);
        let (searcher, vectors) = (searcher?, vectors.transpose()?);
        let by_words = async {
            let scope = Arc::new(Scope::from(store.scope(actor, filter).await?));
            let mut ranking = Keywords::rank(searcher, text, need, scope.clone()).await?;
            if ranking.notes.is_empty() && !ranking.is_closed {
                ranking.notes = Keywords::scan(store, actor, text, filter).await?;
                ranking.stems.clear();
            }
            Ok::<_, Error>((ranking, scope))
        };
        let by_meaning = async {
            let sense = self.meaning.sense(model.as_ref()?, &keywords::gist(text)).await?;
            let vectors = vectors?.lock_owned().await;
            blocking(move || Ok(Nearness::new(vectors, &sense))).await.ok()
        };
        let (by_words, nearness) = tokio::join!(by_words, by_meaning);
        let ((ranking, scope), text) = (by_words?, text.to_owned());
        let Some(nearness) = nearness else { return Ok(Matches::by_words(text, ranking)) };
        blocking(move || Ok(Matches::fused(text, ranking, mode, &nearness, &scope))).await
    }

    /// Up to `count` of these notes, each with its nearness to the text, the nearest first. Among so few, less will do
    /// than in a search. `None` without a working model.
    pub async fn nearest(
        &self,
        store: &Store,
        actor: &Actor,
        text: &str,
        among: &[NoteId],
        count: usize,
    ) -> Result<Option<Vec<(NoteId, f32)>>> {
        let Some(model) = self.meaning.model() else { return Ok(None) };
        let Some(sense) = self.meaning.sense(&model, text).await else { return Ok(None) };
        let sense = Sense { direction: sense.direction.clone(), least_nearness: LEAST_NEARNESS_AMONG_FEW };
        let vectors = model.vectors(store, actor.workspace).await?.lock_owned().await;
        let keys: HashSet<_> = among.iter().map(|id| id.to_number()).collect();
        let near = blocking(move || Ok(Nearness::new(vectors, &sense).best(count, |key| keys.contains(&key)))).await?;
        Ok(Some(near.into_iter().map(|(key, nearness)| (NoteId::from_number(key), nearness)).collect()))
    }

    /// The few notes that are about the same thing as this one.
    pub async fn related(&self, store: &Store, actor: &Actor, note: NoteId) -> Result<Vec<NoteSummary>> {
        store.summaries(actor, &[note]).await?.pop().ok_or(Error::NotFound)?;
        let Some(model) = self.meaning.model() else { return Ok(Vec::new()) };
        let vectors = model.vectors(store, actor.workspace).await?;
        let (scope, key) = (Scope::from(store.scope(actor, &NoteFilter::default()).await?), note.to_number());
        let vectors = vectors.lock_owned().await;
        let near = blocking(move || {
            let Some(sense) = vectors.mean(key).map(|mean| model.calibration.of_note(&mean)) else {
                return Ok(Vec::new());
            };
            Ok(Nearness::new(vectors, &sense).best(RELATED_NOTES, |other| other != key && scope.has(other)))
        });
        store
            .summaries(actor, &near.await?.into_iter().map(|(key, _)| NoteId::from_number(key)).collect::<Vec<_>>())
            .await
    }

    pub async fn meaning_status(&self, store: &Store, actor: &Actor) -> Result<MeaningStatus> {
        self.meaning.status(store, actor).await
    }

    /// The server's settings choose the model, and the switch does nothing.
    pub fn is_fixed(&self) -> bool {
        self.meaning.is_fixed()
    }

    /// Other processes follow within seconds.
    pub async fn switch_meaning(&self, store: &Store, admin: &Actor, on: bool) -> Result<()> {
        store.search_by_meaning(admin, on).await?;
        self.meaning.switched(on);
        Ok(())
    }
}

/// One of something for each workspace.
struct Shelves<T>(Mutex<HashMap<WorkspaceId, Arc<tokio::sync::Mutex<T>>>>);

impl<T> Default for Shelves<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Default> Shelves<T> {
    fn of(&self, workspace: WorkspaceId) -> Arc<tokio::sync::Mutex<T>> {
        self.0.lock().entry(workspace).or_default().clone()
    }

    fn keep_only(&self, workspaces: &[WorkspaceId]) {
        self.0.lock().retain(|workspace, _| workspaces.contains(workspace));
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> anyhow::Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Internal)?.map_err(|error| {
        tracing::error!("search index: {error:#}");
        Error::Internal
    })
}
