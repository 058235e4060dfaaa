//! Search by meaning: which model is in use, and whether it works.

mod calibration;
mod indexer;
mod model;
mod passages;
mod vectors;

use std::{sync::Arc, time::Duration};

use domain::{Error, MeaningState, MeaningStatus, Result, WorkspaceId};
use embedder::{Embedder, Hub, Source};
use parking_lot::Mutex;
use store::{Actor, ModelId, Store};
use tokio::{sync::Notify, time::timeout};

use self::model::Model;
pub use self::{calibration::Sense, vectors::Nearness};

const LOOK_EVERY: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Fewer letters are the beginning of a word, and mean nothing yet.
const SHORTEST_QUERY_BYTES: usize = 3;

/// Who chooses the model.
#[derive(Clone, Default)]
pub enum Choice {
    #[default]
    Off,
    /// An admin may turn on the default one.
    Switch(Hub),
    Fixed(Source, Hub),
}

#[derive(Default)]
pub struct Meaning {
    choice: Choice,
    current: Mutex<Current>,
    wake: Notify,
}

#[derive(Default)]
struct Current {
    state: MeaningState,
    /// Only while the state is ready.
    model: Option<Arc<Model>>,
    /// The last that worked, for counting what waits for it.
    last: Option<ModelId>,
}

impl Meaning {
    pub fn new(choice: Choice) -> Self {
        let state = if matches!(choice, Choice::Fixed(..)) { MeaningState::Starting } else { MeaningState::Off };
        Self { choice, current: Mutex::new(Current { state, ..Current::default() }), wake: Notify::new() }
    }

    pub fn is_fixed(&self) -> bool {
        !matches!(self.choice, Choice::Switch(_))
    }

    pub fn model(&self) -> Option<Arc<Model>> {
        self.current.lock().model.clone()
    }

    pub fn switched(&self, on: bool) {
        if !self.is_fixed() && (!on || self.model().is_none()) {
            self.set(if on { MeaningState::Starting } else { MeaningState::Off });
            self.wake.notify_one();
        }
    }

    pub fn keep_only(&self, workspaces: &[WorkspaceId]) {
        self.model().inspect(|model| model.keep_only(workspaces));
    }

    pub async fn status(&self, store: &Store, actor: &Actor) -> Result<MeaningStatus> {
        let (mut state, last) = {
            let current = self.current.lock();
            (current.state.clone(), current.last)
        };
        match &mut state {
            MeaningState::Off => return Ok(MeaningStatus::default()),
            MeaningState::Failing(reason) if store.must_be_admin(actor).await.is_err() => reason.clear(),
            _ => {}
        }
        let texts_leave = matches!(self.choice, Choice::Fixed(Source::Endpoint(_), _));
        Ok(MeaningStatus { state, unindexed: store.unembedded(actor, last, texts_leave).await? })
    }

    /// `None` if the model fails. Later searches then do not wait for it, until it works again.
    pub async fn sense(&self, model: &Model, query: &str) -> Option<Arc<Sense>> {
        if query.len() < SHORTEST_QUERY_BYTES {
            return Some(Arc::default());
        }
        match model.sense(query).await {
            Ok(sense) => return Some(sense),
            Err(error) if error.is::<embedder::Rejected>() => {}
            Err(error) => self.fail(&error),
        }
        None
    }

    /// Never returns.
    pub async fn work(&self, store: &Store) {
        let mut pause = LOOK_EVERY;
        loop {
            pause = match self.step(store).await {
                Ok(true) => continue,
                Ok(false) => LOOK_EVERY,
                // The database is away, and the model is as good as before.
                Err(error) if error.is::<Error>() => LOOK_EVERY,
                Err(error) => {
                    self.fail(&error);
                    (pause * 2).min(LONGEST_PAUSE)
                }
            };
            _ = timeout(pause, self.wake.notified()).await;
        }
    }

    /// Whether there may be more to do at once.
    async fn step(&self, store: &Store) -> anyhow::Result<bool> {
        let (source, hub) = match &self.choice {
            Choice::Fixed(source, hub) => (source, hub),
            Choice::Switch(hub) if store.searches_by_meaning().await? => (&Source::Default, hub),
            _ => {
                self.set(MeaningState::Off);
                return Ok(false);
            }
        };
        if let Some(model) = self.model() {
            return indexer::embed_some(&model, store).await;
        }
        if self.current.lock().state == MeaningState::Off {
            self.set(MeaningState::Starting);
        }
        let progress =
            |percent| self.set(if percent < 100 { MeaningState::Downloading(percent) } else { MeaningState::Starting });
        let open = async { Model::new(Embedder::open(source, hub, progress).await?, store).await };
        let model = tokio::select! {
            model = open => model?,
            () = self.switched_off(store) => return Ok(true),
        };
        let state = MeaningState::Ready(model.embedder.name.clone());
        *self.current.lock() = Current { state, last: Some(model.id), model: Some(Arc::new(model)) };
        Ok(true)
    }

    async fn switched_off(&self, store: &Store) {
        while self.is_fixed() || store.searches_by_meaning().await != Ok(false) {
            _ = timeout(LOOK_EVERY, self.wake.notified()).await;
        }
    }

    fn fail(&self, error: &anyhow::Error) {
        let state = MeaningState::Failing(format!("{error:#}"));
        if self.current.lock().state != state {
            tracing::warn!("search goes by words alone: {error:#}");
        }
        self.set(state);
    }

    fn set(&self, state: MeaningState) {
        let mut current = self.current.lock();
        (current.state, current.model) = (state, None);
    }
}
