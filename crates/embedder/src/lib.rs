//! Turns texts into vectors, with a model in this process or behind an endpoint. It knows nothing of notes.

mod hub;
mod local;
mod network;
mod remote;
mod tokenizer;
mod weights;

use std::{path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};
pub use remote::{Endpoint, Rejected};

use crate::{local::Local, remote::Remote};

/// Trained for retrieval in many languages and in code, and small enough for two cores.
pub const DEFAULT_MODEL: &str = "ibm-granite/granite-embedding-97m-multilingual-r2";
const FALLBACK_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Longer passages blur what they say.
const LONGEST_PASSAGE: usize = 1_536;
/// Low enough for Portuguese, French and Chinese.
const BYTES_PER_TOKEN: usize = 3;

#[derive(Clone)]
pub enum Source {
    Default,
    /// A name on Hugging Face.
    Hub(String),
    Folder(PathBuf),
    Endpoint(Endpoint),
}

/// Where models are downloaded from, and to.
#[derive(Clone)]
pub struct Hub {
    pub url: String,
    pub folder: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Somebody is waiting for it.
    Query,
    /// It gets only the processor time that nothing else wants.
    Passage,
}

pub struct Embedder {
    /// For people.
    pub name: String,
    /// Vectors can be compared only if this is the same.
    pub fingerprint: String,
    /// How much of a text one vector can stand for.
    pub passage_bytes: usize,
    engine: Engine,
}

enum Engine {
    Local(Arc<Local>),
    Remote(Box<Remote>),
}

impl Embedder {
    /// Downloads what is missing, and tells `progress` the percentage as it does.
    pub async fn open(source: &Source, hub: &Hub, progress: impl Fn(u8) + Sync) -> Result<Self> {
        let (name, folder) = match source {
            Source::Default => hub.fetch_any(&[DEFAULT_MODEL, FALLBACK_MODEL], &progress).await?,
            Source::Hub(name) => hub.fetch_any(&[name], &progress).await?,
            Source::Folder(folder) => (folder.file_name().unwrap_or_default().display().to_string(), folder.clone()),
            Source::Endpoint(endpoint) => {
                let (remote, name) = (Remote::new(endpoint)?, endpoint.model.clone());
                let fingerprint = format!("{name} at {}", remote.host());
                return Ok(Self {
                    name,
                    fingerprint,
                    passage_bytes: LONGEST_PASSAGE,
                    engine: Engine::Remote(remote.into()),
                });
            }
        };
        let prefixes = Prefixes::by_name(&name);
        let local = tokio::task::spawn_blocking(move || Local::load(&folder, prefixes)).await??;
        Ok(Self {
            name,
            fingerprint: local.fingerprint.clone(),
            passage_bytes: (local.most_tokens * BYTES_PER_TOKEN).min(LONGEST_PASSAGE),
            engine: Engine::Local(Arc::new(local)),
        })
    }

    /// The name of the model, once it has embedded a word. `None` if it is not here yet but can be downloaded.
    pub async fn check(source: &Source, hub: &Hub) -> Result<Option<String>> {
        let names: &[&str] = match source {
            Source::Default => &[DEFAULT_MODEL, FALLBACK_MODEL],
            Source::Hub(name) => &[name],
            _ => &[],
        };
        if !names.is_empty() && hub.held(names).is_none() {
            return hub.offers_any(names).await.map(|()| None);
        }
        let embedder = Self::open(source, hub, drop).await?;
        embedder.embed(vec!["word".to_owned()], Role::Query).await.map(|_| Some(embedder.name))
    }

    /// Whether texts leave this process.
    pub fn is_remote(&self) -> bool {
        matches!(self.engine, Engine::Remote(_))
    }

    /// A vector of length one for each text.
    pub async fn embed(&self, texts: Vec<String>, role: Role) -> Result<Vec<Vec<f32>>> {
        let mut vectors = match &self.engine {
            Engine::Local(local) => {
                let local = local.clone();
                tokio::task::spawn_blocking(move || local.embed(&texts, role)).await??
            }
            Engine::Remote(remote) => remote.embed(&texts, role).await?,
        };
        for vector in &mut vectors {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
            ensure!(length.is_normal(), "the model gave an empty or broken vector");
            vector.iter_mut().for_each(|value| *value /= length);
        }
        Ok(vectors)
    }
}

/// What a model was trained to find before a text.
#[derive(Clone, Debug, Default)]
struct Prefixes {
    query: String,
    passage: String,
}

impl Prefixes {
    /// These families ask for prefixes only in their descriptions.
    fn by_name(name: &str) -> Self {
        let has = |part: &str| name.split(['/', '-', '_', ':']).any(|word| word.eq_ignore_ascii_case(part));
        match (has("e5"), has("nomic")) {
            (true, _) => Self { query: "query: ".into(), passage: "passage: ".into() },
            (_, true) => Self { query: "search_query: ".into(), passage: "search_document: ".into() },
            _ => Self::default(),
        }
    }

    fn apply(&self, text: &str, role: Role) -> String {
        format!("{}{text}", if role == Role::Query { &self.query } else { &self.passage })
    }
}
