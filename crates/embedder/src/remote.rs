//! A model behind an OpenAI-compatible `/embeddings` endpoint.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Client, StatusCode, Url, redirect};
use serde::Deserialize;
use serde_json::json;

use crate::{Prefixes, Role};

const TEXTS_PER_REQUEST: usize = 32;
/// After that, a search goes on by keywords alone.
const QUERY_TIMEOUT: Duration = Duration::from_secs(3);
const PASSAGE_TIMEOUT: Duration = Duration::from_secs(120);
const LARGEST_ANSWER: usize = 16 << 20;
/// A text of this size is not refused for its length.
const SHORT_BYTES: usize = 128;

#[derive(Clone)]
pub struct Endpoint {
    pub base_url: Url,
    pub model: String,
    pub api_key: Option<String>,
}

/// The endpoint works, but not for these texts.
#[derive(Debug, thiserror::Error)]
#[error("the endpoint refused a text with {0}")]
pub struct Rejected(StatusCode);

#[derive(Debug, thiserror::Error)]
#[error("{0} answered 500 Internal Server Error")]
struct Failed(String);

pub struct Remote {
    endpoint: Endpoint,
    url: Url,
    client: Client,
    prefixes: Prefixes,
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Remote {
    pub fn new(endpoint: &Endpoint) -> Result<Self> {
        let mut url = endpoint.base_url.clone();
        url.set_path(&format!("{}/embeddings", url.path().trim_end_matches('/').trim_end_matches("/embeddings")));
        // A redirect would lead to an address that the admin did not configure.
        let client = Client::builder().redirect(redirect::Policy::none());
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = if is_local { client.no_proxy() } else { client }.build()?;
        Ok(Self { prefixes: Prefixes::by_name(&endpoint.model), endpoint: endpoint.clone(), url, client })
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub async fn embed(&self, texts: &[String], role: Role) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        for texts in texts.chunks(TEXTS_PER_REQUEST) {
            match self.vectors(texts, role).await {
                Err(error) if error.is::<Rejected>() && role == Role::Passage => {
                    for text in texts {
                        vectors.extend(self.vector_of_start(text).await?);
                    }
                }
                other => vectors.extend(other?),
            }
        }
        Ok(vectors)
    }

    /// Of as much of the passage as the endpoint takes, which only its refusals tell.
    async fn vector_of_start(&self, mut text: &str) -> Result<Vec<Vec<f32>>> {
        loop {
            match self.vectors(&[text.to_owned()], Role::Passage).await {
                Err(error) if error.is::<Rejected>() && text.len() > SHORT_BYTES => {
                    text = &text[..text.floor_char_boundary(text.len() / 2)];
                }
                other => return other,
            }
        }
    }

    async fn vectors(&self, texts: &[String], role: Role) -> Result<Vec<Vec<f32>>> {
        let mut data = match self.ask(texts, role).await {
            // llama.cpp and Ollama answer 500 to a text that is too long. One word tells that from a broken server.
            Err(error) if error.is::<Failed>() && self.ask(&["word".to_owned()], role).await.is_ok() => {
                bail!(Rejected(StatusCode::INTERNAL_SERVER_ERROR))
            }
            other => other?.data,
        };
        ensure!(data.len() == texts.len(), "the endpoint gave {} vectors for {} texts", data.len(), texts.len());
        data.sort_by_key(|entry| entry.index);
        Ok(data.into_iter().map(|entry| entry.embedding).collect())
    }

    /// An error never quotes the answer, which may repeat a note or the key.
    async fn ask(&self, texts: &[String], role: Role) -> Result<Answer> {
        let input: Vec<_> = texts.iter().map(|text| self.prefixes.apply(text, role)).collect();
        let mut request =
            self.client.post(self.url.clone()).json(&json!({ "model": self.endpoint.model, "input": input }));
        if let Some(key) = &self.endpoint.api_key {
            request = request.bearer_auth(key);
        }
        let silent = |error: reqwest::Error| match error.is_timeout() {
            true => anyhow!("{} did not answer in time", self.host()),
            false => anyhow!("{} cannot be reached", self.host()),
        };
        let timeout = if role == Role::Query { QUERY_TIMEOUT } else { PASSAGE_TIMEOUT };
        let mut response = request.timeout(timeout).send().await.map_err(silent)?;
        match response.status().as_u16() {
            200 => {}
            400 | 413 | 422 => bail!(Rejected(response.status())),
            500 => bail!(Failed(self.host().to_owned())),
            401 | 403 => bail!("{} refused the key", self.host()),
            404 => bail!("{} has no such model or no /embeddings", self.host()),
            _ => bail!("{} answered {}", self.host(), response.status()),
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(silent)? {
            bytes.extend(chunk);
            ensure!(bytes.len() <= LARGEST_ANSWER, "the endpoint's answer is over {} MB", LARGEST_ANSWER >> 20);
        }
        serde_json::from_slice(&bytes).ok().context("the endpoint's answer is not a list of embeddings")
    }
}
