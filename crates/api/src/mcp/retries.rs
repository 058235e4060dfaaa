//! Recognises a call that is sent again. MCP has no means of its own for that: a call's id may be used anew.

use axum::http::request::Parts;
use domain::{ConnectionId, RequestKey};
use rmcp::{RoleServer, model::CallToolRequestParams, service::RequestContext};
use serde_json::json;
use sha2::{Digest, Sha256};

const HEADER: &str = "idempotency-key";
const META: &str = "sidelong/idempotency_key";

/// The call itself goes into the key, so that a client which sends one header with every call loses no other write.
pub fn key(
    context: &RequestContext<RoleServer>,
    connection: ConnectionId,
    call: &CallToolRequestParams,
) -> Option<RequestKey> {
    let header = || context.extensions.get::<Parts>()?.headers.get(HEADER);
    let given = context.meta.get(META).filter(|key| !key.is_null()).cloned();
    let given = given.or_else(|| header().map(|key| json!(String::from_utf8_lossy(key.as_bytes()))))?;
    let mut whole = json!([connection, given, call.name, call.arguments]);
    whole.sort_all_objects();
    Some(RequestKey::from_digest(&Sha256::digest(whole.to_string())))
}
