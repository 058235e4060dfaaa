//! The MCP endpoint: streamable HTTP, with no sessions, so any process can answer any call.

mod handler;

use std::sync::{Arc, OnceLock};

use axum::{
    Json,
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{MethodRouter, post},
};
use domain::{Error, Problem, limits};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::{Value, json};
use url::Url;

use crate::{Api, oauth, site, status_of, tool_calls};

type Service = StreamableHttpService<handler::Handler, NeverSessionManager>;

/// Set when the server is at fault, so that proxies, metrics and clients that retry see more than a 200.
#[derive(Clone, Default)]
struct Trouble(Arc<OnceLock<StatusCode>>);

/// Every method but POST gets 405: there is no stream to open and no session to end.
pub fn route(api: Api) -> MethodRouter {
    // Every call needs a token, which a page of another site does not have, so any host name may be used.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limits::CALL_BYTES);
    let handler = handler::Handler(api.clone());
    let service = Arc::new(Service::new(move || Ok(handler.clone()), Arc::default(), config));
    post(move |request| async move {
        match admit(&api, request).await {
            Ok(mut request) => {
                let trouble = request.extensions_mut().get_or_insert_default::<Trouble>().clone();
                let mut response = service.handle(request).await.into_response();
                *response.status_mut() = trouble.0.get().copied().unwrap_or(response.status());
                response
            }
            Err(refusal) => refusal,
        }
    })
}

/// Adds the [`tools::Client`] to the request.
async fn admit(api: &Api, request: Request) -> Result<Request, Response> {
    let (mut parts, mut body) = request.into_parts();
    if !is_from_here(&parts.headers, api.hosting.public_url.as_ref()) {
        return Err(refuse(StatusCode::FORBIDDEN, "forbidden", "This request came from a page of another site."));
    }
    let site = api.site(&parts.headers);
    let client = tool_calls::client(api, &parts).await.map_err(|error| match error {
        Error::SignedOut => challenge(
            &site,
            StatusCode::UNAUTHORIZED,
            Some("invalid_token"),
            "This token is unknown, expired or revoked.",
        ),
        Error::Invalid(Problem::TooManyCalls | Problem::TooManyAttempts) => {
            ([(header::RETRY_AFTER, "60")], refuse(status_of(&error), "rate_limited", &error.to_string()))
                .into_response()
        }
        other => refuse(status_of(&other), "server_error", &other.to_string()),
    })?;
    let hint = "Sign in, or send a token as Authorization: Bearer.";
    let client = client.ok_or_else(|| challenge(&site, StatusCode::UNAUTHORIZED, None, hint))?;
    // A client that signed in can ask its user for more. One with a token is told in the tool's result instead.
    if client.bearer.signed_in && !client.bearer.access.may_write {
        let bytes =
            to_bytes(body, limits::CALL_BYTES).await.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE.into_response())?;
        if calls_a_writer(&serde_json::from_slice(&bytes).unwrap_or_default()) {
            return Err(challenge(
                &site,
                StatusCode::FORBIDDEN,
                Some("insufficient_scope"),
                "This connection may only read.",
            ));
        }
        body = Body::from(bytes);
    }
    parts.extensions.insert(client);
    Ok(Request::from_parts(parts, body))
}

fn calls_a_writer(message: &Value) -> bool {
    message["method"] == "tools/call" && message["params"]["name"].as_str().is_some_and(tools::writes)
}

/// An origin that merely matches the host proves nothing: so does that of a page whose name was pointed at this machine.
fn is_from_here(headers: &HeaderMap, public_url: Option<&Url>) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let Some(origin) = origin.to_str().ok().and_then(|origin| Url::parse(origin).ok()) else { return false };
    public_url.is_some_and(|url| url.origin() == origin.origin())
        || (site::is_loopback(&origin) && headers.get(header::HOST).is_some_and(|host| host == origin.authority()))
}

fn challenge(site: &str, status: StatusCode, error: Option<&str>, description: &str) -> Response {
    let cause = error.map(|error| format!("error=\"{error}\", ")).unwrap_or_default();
    let metadata = format!("{site}{}/mcp", oauth::RESOURCE_METADATA);
    let challenge = format!("Bearer {cause}resource_metadata=\"{metadata}\", scope=\"{}\"", oauth::scope(true));
    ([(header::WWW_AUTHENTICATE, challenge)], refuse(status, error.unwrap_or("unauthorized"), description))
        .into_response()
}

fn refuse(status: StatusCode, error: &str, description: &str) -> Response {
    (status, Json(json!({ "error": error, "error_description": description }))).into_response()
}
