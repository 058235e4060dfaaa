//! A model's server on loopback that plays a script, and refuses what a strict provider would.

use std::{
    collections::VecDeque,
    convert::Infallible,
    sync::{Arc, Mutex},
};

use axum::{
    Json, Router,
    body::Body,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::post,
};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

pub enum Play {
    Say(&'static str),
    Call(&'static str, &'static str),
    /// One delta, as given.
    Delta(Value),
    Deltas(Vec<Value>),
    /// Whole events of any format, sent a byte at a time.
    Events(Vec<Value>),
    /// Says this much, then nothing ever again.
    Stall(&'static str),
    Raw(u16, &'static str),
}

#[derive(Clone, Default)]
pub struct Provider {
    script: Arc<Mutex<VecDeque<Play>>>,
    requests: Arc<Mutex<Vec<Value>>>,
}

impl Provider {
    /// Returns the base URL too.
    pub async fn start(script: impl IntoIterator<Item = Play>) -> (Self, String) {
        let provider = Self::default();
        provider.script.lock().unwrap().extend(script);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1/", listener.local_addr().unwrap());
        let app = Router::new().route("/v1/{*format}", post(answer)).with_state(provider.clone());
        tokio::spawn(axum::serve(listener, app).into_future());
        (provider, url)
    }

    pub fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }

    pub fn messages(&self, request: usize) -> Vec<Value> {
        self.requests()[request]["messages"].as_array().unwrap().clone()
    }

    pub fn last_message(&self, request: usize) -> String {
        self.messages(request).last().unwrap()["content"].as_str().unwrap().to_owned()
    }
}

async fn answer(State(provider): State<Provider>, Json(request): Json<Value>) -> Response {
    if !request["messages"].as_array().is_none_or(|messages| every_call_has_its_result(messages)) {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": "calls and results do not pair up" }))).into_response();
    }
    if let Some(reason) = request["messages"].as_array().into_iter().flatten().find_map(fault_in) {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": reason }))).into_response();
    }
    provider.requests.lock().unwrap().push(request);
    let event = |delta: Value| format!("data: {}\n\n", json!({ "choices": [{ "delta": delta }] }));
    let play = provider.script.lock().unwrap().pop_front().expect("the script has run out");
    let body = match play {
        Play::Say(text) => text.split_inclusive(' ').map(|word| event(json!({ "content": word }))).collect(),
        Play::Call(name, arguments) => {
            event(json!({ "tool_calls": [{ "index": 0, "function": { "name": name, "arguments": arguments } }] }))
        }
        Play::Delta(delta) => event(delta),
        Play::Deltas(deltas) => deltas.into_iter().map(event).collect(),
        Play::Events(events) => {
            let text: String = events
                .iter()
                .map(|event| format!("event: {}\r\ndata: {event}\r\n\r\n", event["type"].as_str().unwrap()))
                .collect();
            return Body::from_stream(stream::iter(text.into_bytes()).map(|byte| Ok::<_, Infallible>(vec![byte])))
                .into_response();
        }
        Play::Stall(text) => {
            let first = stream::iter([Ok::<_, Infallible>(event(json!({ "content": text })))]);
            return Body::from_stream(first.chain(stream::pending())).into_response();
        }
        Play::Raw(status, body) => {
            return (StatusCode::from_u16(status).unwrap(), [("retry-after", "0")], body).into_response();
        }
    };
    // In pieces that split lines and characters.
    let bytes = format!(": comment\n\n{body}data: [DONE]\n\n").into_bytes();
    let pieces: Vec<_> = bytes.chunks(7).map(|piece| Ok::<_, Infallible>(piece.to_vec())).collect();
    Body::from_stream(stream::iter(pieces)).into_response()
}

fn fault_in(message: &Value) -> Option<&'static str> {
    let is_unsigned = |block: &Value| block["type"] == "reasoning.text" && !block["signature"].is_string();
    if message["reasoning_details"].as_array().is_some_and(|blocks| blocks.iter().any(is_unsigned)) {
        return Some("invalid signature in thinking block");
    }
    (message["content"] == json!([])).then_some("all messages must have non-empty content")
}

fn every_call_has_its_result(messages: &[Value]) -> bool {
    let mut open = VecDeque::new();
    for message in messages {
        if open.pop_front() != message.get("tool_call_id") {
            return false;
        }
        open.extend(message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["id"]));
    }
    open.is_empty()
}
