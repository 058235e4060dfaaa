//! Sends a request to the provider, tries again where that can help, and names what went wrong.

use std::{collections::BTreeSet, time::Duration};

use domain::{Error, Failure, Problem};
use parking_lot::Mutex;
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url, header::HeaderValue, redirect};
use serde_json::{Value, json};

use super::{ModelSettings, Protocol, backoff, errors, messages};

const MAX_ERROR_BYTES: usize = 64 * 1024;
const MAX_LIST_BYTES: usize = 16 * 1024 * 1024;
/// Fields of a Chat Completions request that we can do without, and that some server refuses.
const OPTIONAL_FIELDS: [&str; 3] = ["stream_options", "reasoning_effort", "cache_control"];

pub struct Endpoint {
    pub settings: ModelSettings,
    /// Up to and without the protocol's own path.
    base: Url,
    client: Client,
    pub is_loopback: bool,
    /// Those of [`OPTIONAL_FIELDS`] that the server has refused.
    refused_fields: Mutex<Vec<&'static str>>,
}

impl Endpoint {
    pub fn new(settings: ModelSettings) -> domain::Result<Self> {
        let mut base = Url::parse(settings.base_url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(Problem::BadBaseUrl)?;
        let path = match base.path().trim_end_matches('/').trim_end_matches(own_path(settings.protocol)) {
            // Anthropic's own libraries take a base URL without the version.
            "" if settings.protocol == Protocol::Messages => "/v1".to_owned(),
            path => path.to_owned(),
        };
        base.set_path(&path);
        if settings.api_key.as_deref().is_some_and(|key| !key.is_ascii() || HeaderValue::from_str(key).is_err()) {
            return Err(Problem::BadApiKey.into());
        }
        // A redirect would lead to an address that the admin did not configure.
        let client = Client::builder().redirect(redirect::Policy::none()).connect_timeout(Duration::from_secs(10));
        let is_loopback = matches!(base.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = if is_loopback { client.no_proxy() } else { client }.build().map_err(|error| {
            tracing::error!("cannot set up connections to the model: {error:?}");
            Error::Internal
        })?;
        Ok(Self { client, settings, base, is_loopback, refused_fields: Mutex::default() })
    }

    pub fn host(&self) -> &str {
        self.base.host_str().unwrap_or_default()
    }

    /// Leaves out of `body` the optional fields that the server refuses.
    pub async fn post(&self, body: &mut Value) -> Result<Response, Failure> {
        let url = self.url(own_path(self.settings.protocol));
        if self.settings.protocol != Protocol::ChatCompletions {
            return self.send(|| self.client.post(url.clone()).json(body)).await;
        }
        body["stream_options"] = json!({ "include_usage": true });
        loop {
            if let Some(fields) = body.as_object_mut() {
                fields.retain(|name, _| !self.refused_fields.lock().contains(&name.as_str()));
            }
            let outcome = self.send(|| self.client.post(url.clone()).json(body)).await;
            let Err(Failure::Provider(reason)) = &outcome else { return outcome };
            match OPTIONAL_FIELDS.iter().find(|name| reason.contains(*name) && body.get(name).is_some()) {
                Some(name) => self.refused_fields.lock().push(name),
                None => return outcome,
            }
        }
    }

    /// The names of the models that the server offers, sorted.
    pub async fn models(&self) -> Result<Vec<String>, Failure> {
        let mut url = self.url("/models");
        if self.settings.protocol == Protocol::Messages {
            url.set_query(Some("limit=1000"));
        }
        let response = self.send(|| self.client.get(url.clone())).await?;
        let list: Value = serde_json::from_slice(&self.read(response, MAX_LIST_BYTES).await).unwrap_or_default();
        let models = list.get("data").ok_or(Failure::Nonsense)?.as_array().into_iter().flatten();
        // Gemini lists its models with a prefix that requests do without.
        let names = models.filter_map(|model| Some(model["id"].as_str()?.trim_start_matches("models/").to_owned()));
        Ok(names.collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        url
    }

    async fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Response, Failure> {
        let mut pauses = backoff::pauses();
        loop {
            let (failure, pause) = match self.send_once(request()).await {
                Ok(response) => return Ok(response),
                Err((failure, Retry::Never)) => (failure, None),
                Err((failure, Retry::After(asked))) => (failure, pauses.next().map(|_| asked)),
                Err((failure, Retry::Soon)) => (failure, pauses.next()),
            };
            tokio::time::sleep(pause.filter(|pause| *pause <= backoff::LONGEST_PAUSE).ok_or(failure)?).await;
        }
    }

    async fn send_once(&self, mut request: RequestBuilder) -> Result<Response, (Failure, Retry)> {
        let is_anthropic = self.settings.protocol == Protocol::Messages;
        if is_anthropic {
            request = request.header("anthropic-version", messages::VERSION);
        }
        if let Some(key) = &self.settings.api_key {
            request = if is_anthropic { request.header("x-api-key", key) } else { request.bearer_auth(key) };
        }
        let sent = self.in_time(request.send()).await.map_err(|failure| (failure, Retry::Never))?;
        let response = sent.map_err(|error| {
            let error = error.without_url();
            let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
            tracing::warn!("cannot reach the model at {}: {}", self.host(), causes.last().unwrap_or(&error));
            (Failure::Unreachable, Retry::Soon)
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let seconds = |name: &str, scale: f64| {
            Duration::try_from_secs_f64(response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok()? * scale).ok()
        };
        let later =
            seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).map_or(Retry::Soon, Retry::After);
        let bytes = self.read(response, MAX_ERROR_BYTES).await;
        let body = String::from_utf8_lossy(&bytes);
        let json = serde_json::from_str(&body).unwrap_or_else(|_| status.to_string().into());
        let explained = || self.explain(&json);
        Err(match status {
            StatusCode::FORBIDDEN if errors::is_about_content(&json) => (explained(), Retry::Never),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => (Failure::KeyRefused, Retry::Never),
            // Gemini answers a wrong key with a 400.
            StatusCode::BAD_REQUEST if body.contains("API key") => (Failure::KeyRefused, Retry::Never),
            StatusCode::PAYLOAD_TOO_LARGE => (Failure::TooLong, Retry::Never),
            StatusCode::TOO_MANY_REQUESTS if body.contains("insufficient_quota") => (explained(), Retry::Never),
            StatusCode::TOO_MANY_REQUESTS => (Failure::RateLimited, later),
            StatusCode::REQUEST_TIMEOUT | StatusCode::CONFLICT => (explained(), later),
            // LM Studio answers a full context with a 500.
            _ if status.is_server_error() && explained() != Failure::TooLong => (explained(), later),
            _ => (explained(), Retry::Never),
        })
    }

    /// As much as arrives, up to about `limit` bytes.
    async fn read(&self, mut response: Response, limit: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while let (true, Ok(Ok(Some(chunk)))) = (bytes.len() < limit, self.in_time(response.chunk()).await) {
            bytes.extend(chunk);
        }
        bytes
    }

    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.settings.timeout, work).await.map_err(|_| Failure::TooSlow)
    }

    pub fn explain(&self, body: &Value) -> Failure {
        errors::explain(body, self.settings.api_key.as_deref())
    }
}

fn own_path(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::ChatCompletions => "/chat/completions",
        Protocol::Responses => "/responses",
        Protocol::Messages => "/messages",
    }
}

enum Retry {
    Never,
    Soon,
    After(Duration),
}
