//! The HTTP API: every tool at an address of its own.

mod openapi;
mod problem;

use axum::{
    Json, Router,
    body::to_bytes,
    extract::{Path, Request, State},
    http::{HeaderMap, StatusCode},
    middleware::{from_fn, map_response},
    routing::{any, get, post},
};
use domain::limits;
use problem::Problem;
use serde_json::{Value, json};
use tools::{Budget, ToolContext};

use crate::{Api, admission, tool_calls};

pub fn router() -> Router<Api> {
    let document = async |State(api): State<Api>, headers: HeaderMap| Json(openapi::document(&api.site(&headers)));
    Router::new()
        .route("/v1/openapi.json", get(document))
        .route("/v1/tools/{name}", post(call))
        .route("/v1/{*other}", any(async || unknown()))
        .layer(from_fn(admission::admit))
        .layer(map_response(problem::for_any_failure))
}

async fn call(State(api): State<Api>, Path(name): Path<String>, request: Request) -> Result<Json<Value>, Problem> {
    let (parts, body) = request.into_parts();
    let client = tool_calls::client(&api, &parts).await?;
    let mut client =
        client.ok_or_else(|| Problem::new(StatusCode::UNAUTHORIZED, "Send a token as Authorization: Bearer."))?;
    if tools::catalogue().iter().all(|tool| tool.name != name) {
        return Err(unknown());
    }
    let too_large = format!("The body is over the limit of {} MB.", limits::CALL_BYTES >> 20);
    let body =
        to_bytes(body, limits::CALL_BYTES).await.map_err(|_| Problem::new(StatusCode::PAYLOAD_TOO_LARGE, too_large))?;
    let arguments = if body.is_empty() { Ok(json!({})) } else { serde_json::from_slice(&body).map(Value::Object) };
    let arguments = arguments
        .map_err(|error| Problem::new(StatusCode::BAD_REQUEST, format!("The body is not a JSON object: {error}.")))?;
    for reach in &mut client.bearer.workspaces {
        reach.actor.sees_hidden = client.bearer.access.sees_hidden;
    }
    let context = tool_calls::context(&api, client, tool_calls::idempotency_key(&parts.headers), &name, &arguments);
    Ok(Json(tools::call(&ToolContext { budget: Budget::Script, ..context }, &name, arguments).await?.result))
}

fn unknown() -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "There is no such tool. /v1/openapi.json lists them.")
}
