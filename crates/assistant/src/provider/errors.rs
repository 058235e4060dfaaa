//! Reads a provider's error, from a response's body or from an event of a stream that began well.

use domain::{Failure, text};
use serde_json::Value;

/// Providers have no common code for a conversation that is too long. In lower case.
const OVERFLOW_PHRASES: [&str; 15] = [
    "prompt is too long",
    "request_too_large",
    "context_length_exceeded",
    "exceeds the context window",
    "maximum context length",
    "exceed_context_size_error",
    "input token count",
    // xAI
    "maximum prompt length",
    // LM Studio
    "loaded with context length of only",
    "greater than the context length",
    "cannot truncate prompt",
    "reached context length",
    "context size has been exceeded",
    "exceeds the available context size",
    "exceeds context length",
];

const PASSING_CODES: [&str; 8] = [
    "overloaded_error",
    "api_error",
    "rate_limit_error",
    "server_error",
    "server_is_overloaded",
    "service_unavailable_error",
    "slow_down",
    "rate_limit_exceeded",
];

/// `body` may be an object, an array of them, or a string. `key` is left out of the result.
pub fn explain(body: &Value, key: Option<&str>) -> Failure {
    let whole = body.to_string().to_lowercase();
    if OVERFLOW_PHRASES.iter().any(|phrase| whole.contains(phrase)) {
        return Failure::TooLong;
    }
    let message = key.into_iter().fold(message(body), |message, key| message.replace(key, "…"));
    Failure::Provider(text::shorten(&text::one_line(&message), 300))
}

/// Whether an error in a stream stands for a status that would have been tried again.
pub fn may_pass(event: &Value) -> bool {
    let codes = ["/error/type", "/error/code", "/code"].into_iter().filter_map(|place| event.pointer(place));
    codes.into_iter().any(|code| match code {
        Value::String(code) => PASSING_CODES.contains(&code.as_str()),
        code => code.as_u64().is_some_and(|status| matches!(status, 408 | 429 | 500..600)),
    })
}

/// OpenRouter answers 403 to a flagged message, and to a request that the model's own provider refused.
pub fn is_about_content(body: &Value) -> bool {
    ["reasons", "raw"].iter().any(|field| !body["error"]["metadata"][field].is_null())
}

fn message(body: &Value) -> String {
    // OpenRouter's own message is only "Provider returned error".
    match &body["error"]["metadata"]["raw"] {
        Value::String(raw) => return serde_json::from_str(raw).map_or_else(|_| raw.clone(), |raw| message(&raw)),
        raw @ Value::Object(_) => return message(raw),
        _ => {}
    }
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail", ""];
    places.iter().find_map(|place| body.pointer(place)?.as_str()).map_or_else(|| body.to_string(), str::to_owned)
}
