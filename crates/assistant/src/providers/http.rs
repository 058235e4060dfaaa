//! Sends a request to the provider, tries again where that can help, and names what went wrong.

use std::time::Duration;

use domain::{Failure, text};
use reqwest::{Client, Response, StatusCode, Url, header::HeaderValue, redirect};
use serde_json::Value;

use super::{ModelSettings, Protocol, messages};

const ATTEMPTS: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(20);

/// Providers have no common code for a conversation that is too long.
const OVERFLOW_PHRASES: [&str; 7] = [
    "prompt is too long",
    "request_too_large",
    "context_length_exceeded",
    "exceeds the context window",
    "maximum context length",
    "exceed_context_size_error",
    "input token count",
];

pub struct Endpoint {
    pub settings: ModelSettings,
    url: Url,
    client: Client,
}

impl Endpoint {
    pub fn new(settings: ModelSettings) -> Result<Self, String> {
        let mut url = Url::parse(settings.base_url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or("the model's base URL must start with http:// or https://")?;
        let own = match settings.protocol {
            Protocol::ChatCompletions => "/chat/completions",
            Protocol::Responses => "/responses",
            // Anthropic's own libraries take a base URL without the version.
            Protocol::Messages if url.path() == "/" => "/v1/messages",
            Protocol::Messages => "/messages",
        };
        url.set_path(&format!("{}{own}", url.path().trim_end_matches('/').trim_end_matches(own)));
        if settings.api_key.as_deref().is_some_and(|key| HeaderValue::from_str(key).is_err()) {
            return Err("the model's API key holds a character that no key has".to_owned());
        }
        // A redirect would lead to an address that the admin did not configure.
        let client = Client::builder().redirect(redirect::Policy::none()).connect_timeout(Duration::from_secs(10));
        let local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = if local { client.no_proxy() } else { client };
        Ok(Self { client: client.build().map_err(|error| error.to_string())?, settings, url })
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    pub async fn post(&self, body: &Value) -> Result<Response, Failure> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let (failure, pause) = match self.post_once(body).await {
                Ok(response) => return Ok(response),
                Err((failure, Retry::Never)) => return Err(failure),
                Err((failure, Retry::After(pause))) => (failure, pause),
                Err((failure, Retry::Soon)) => {
                    (failure, Duration::from_millis(rand::random_range(200..400) << attempt))
                }
            };
            if attempt == ATTEMPTS || pause > LONGEST_PAUSE {
                return Err(failure);
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn post_once(&self, body: &Value) -> Result<Response, (Failure, Retry)> {
        let mut request = self.client.post(self.url.clone()).json(body);
        let is_anthropic = self.settings.protocol == Protocol::Messages;
        if is_anthropic {
            request = request.header("anthropic-version", messages::VERSION);
        }
        if let Some(key) = &self.settings.api_key {
            request = if is_anthropic { request.header("x-api-key", key) } else { request.bearer_auth(key) };
        }
        let sent = self.in_time(request.send()).await.map_err(|failure| (failure, Retry::Never))?;
        let mut response = sent.map_err(|error| {
            tracing::warn!("cannot reach the model at {}: {:?}", self.host(), error.without_url());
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
        let mut bytes = Vec::new();
        while let (true, Ok(Ok(Some(chunk)))) = (bytes.len() < 64 * 1024, self.in_time(response.chunk()).await) {
            bytes.extend(chunk);
        }
        let body = String::from_utf8_lossy(&bytes);
        let explained = || self.explain(&serde_json::from_str(&body).unwrap_or_else(|_| status.to_string().into()));
        Err(match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => (Failure::KeyRefused, Retry::Never),
            StatusCode::PAYLOAD_TOO_LARGE => (Failure::TooLong, Retry::Never),
            StatusCode::TOO_MANY_REQUESTS if body.contains("insufficient_quota") => (explained(), Retry::Never),
            StatusCode::TOO_MANY_REQUESTS => (Failure::RateLimited, later),
            StatusCode::REQUEST_TIMEOUT | StatusCode::CONFLICT => (explained(), later),
            _ if status.is_server_error() => (explained(), later),
            _ => (explained(), Retry::Never),
        })
    }

    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::time::timeout(self.settings.timeout, work).await.map_err(|_| Failure::TooSlow)
    }

    /// Reads a provider's error body, which may be an object, an array of them, or a string.
    pub fn explain(&self, body: &Value) -> Failure {
        let whole = body.to_string();
        if OVERFLOW_PHRASES.iter().any(|phrase| whole.contains(phrase)) {
            return Failure::TooLong;
        }
        let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail", ""];
        let mut message = places.iter().find_map(|place| body.pointer(place)?.as_str()).map_or(whole, str::to_owned);
        if let Some(key) = &self.settings.api_key {
            message = message.replace(key, "…");
        }
        Failure::Provider(text::shorten(&text::one_line(&message), 300))
    }
}

enum Retry {
    Never,
    Soon,
    After(Duration),
}
