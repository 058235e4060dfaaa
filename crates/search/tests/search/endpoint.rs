//! An embeddings endpoint whose model knows that a few words mean the same.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use embedder::{Hub, Source};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use sidelong_search::{Choice, Search};
use store::testing::Fixture;
use tokio::task::JoinHandle;

const SYNONYMS: [(&str, &str); 2] = [("automobile", "car"), ("canine", "dog")];

#[derive(Default)]
pub struct Script {
    pub is_down: bool,
    /// Another number is another model, with the same name and size.
    pub model: u64,
    pub seen: Vec<String>,
    /// A longer text gets 500, as from llama.cpp.
    pub most_bytes: Option<usize>,
}

pub struct Endpoint {
    script: Arc<Mutex<Script>>,
    url: String,
}

/// Stops indexing when it is dropped, as a process that is killed would.
pub struct Process(pub Search, JoinHandle<()>);

impl Endpoint {
    pub async fn start() -> Self {
        let (listener, script) = (tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::default());
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(
            axum::serve(listener, Router::new().route("/v1/embeddings", post(answer)).with_state(Arc::clone(&script)))
                .into_future(),
        );
        Self { script, url }
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }

    /// How many texts with this in them it has been sent.
    pub fn saw(&self, part: &str) -> usize {
        self.script().seen.iter().filter(|text| text.contains(part)).count()
    }

    pub fn process(&self, it: &Fixture) -> Process {
        let endpoint = embedder::Endpoint {
            base_url: self.url.parse().unwrap(),
            model: "toy".into(),
            api_key: Some("key".into()),
        };
        Process::start(it, Source::Endpoint(endpoint), Hub { url: String::new(), folder: Default::default() })
    }
}

impl Process {
    pub fn start(it: &Fixture, source: Source, hub: Hub) -> Self {
        let search = Search::new(None, Choice::Fixed(source, hub));
        Self(search.clone(), tokio::spawn(search.work(it.store.clone())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.1.abort();
    }
}

async fn answer(
    State(script): State<Arc<Mutex<Script>>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Result<Json<Value>, StatusCode> {
    assert_eq!((&headers["authorization"], &body["model"]), (&"Bearer key".parse().unwrap(), &json!("toy")));
    let (mut script, texts) =
        (script.lock().unwrap(), serde_json::from_value::<Vec<String>>(body["input"].clone()).unwrap());
    if script.is_down {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    if texts.iter().any(|text| text.contains("POISON")) {
        return Err(StatusCode::BAD_REQUEST);
    }
    if script.most_bytes.is_some_and(|most| texts.iter().any(|text| text.len() > most)) {
        return Err(StatusCode::INTERNAL_SERVER_ERROR);
    }
    script.seen.extend(texts.clone());
    let data = texts
        .iter()
        .enumerate()
        .rev()
        .map(|(index, text)| json!({ "index": index, "embedding": vector(text, script.model) }));
    Ok(Json(json!({ "data": data.collect::<Value>() })))
}

/// The sum of a random vector for each word.
fn vector(text: &str, model: u64) -> Vec<f32> {
    let mut sum = vec![0.0; 512];
    for word in domain::text::words(text) {
        let mut hasher = DefaultHasher::new();
        (model, SYNONYMS.iter().find(|(other, _)| *other == word).map_or(word.as_str(), |(_, same)| same))
            .hash(&mut hasher);
        let mut random = StdRng::seed_from_u64(hasher.finish());
        sum.iter_mut().for_each(|value| *value += random.random_range(-1.0..1.0));
    }
    sum
}
