//! What MCP and the HTTP API share: who is behind a token, and the context in which their call runs.

use axum::http::{HeaderMap, header, request::Parts};
use domain::{Clock, RequestKey, Result, Tz};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tools::{Client, ToolContext};

use crate::{Api, oauth};

/// `None` if the request has no token. It counts against the token's rate limit.
pub async fn client(api: &Api, request: &Parts) -> Result<Option<Client>> {
    let authorization = request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
    let Some((_, secret)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
        return Ok(None);
    };
    let (site, visitor) = (api.site(&request.headers), request.extensions.get().cloned().unwrap_or_default());
    let bearer = api.store.bearer(secret.trim(), &oauth::resource(&site)).await;
    Ok(Some(Client { bearer: api.store.guard(&visitor, bearer).await?, site }))
}

pub fn idempotency_key(headers: &HeaderMap) -> Option<Value> {
    headers.get("idempotency-key").map(|key| json!(String::from_utf8_lossy(key.as_bytes())))
}

/// The call itself goes into its key, so that a client which sends one key with every call loses no other write.
pub fn context(api: &Api, mut client: Client, key: Option<Value>, name: &str, arguments: &Value) -> ToolContext {
    let key = key.map(|given| {
        let mut whole = json!([client.bearer.connection, given, name, arguments]);
        whole.sort_all_objects();
        RequestKey::from_digest(&Sha256::digest(whole.to_string()))
    });
    client.bearer.workspaces.iter_mut().for_each(|reach| reach.actor.request_key = key);
    let (actor, clock) = (client.bearer.workspaces[0].actor.clone(), Clock { now: chrono::Utc::now(), zone: Tz::UTC });
    ToolContext { client: Some(client), ..ToolContext::new(api.store.clone(), api.search.clone(), actor, clock) }
}
