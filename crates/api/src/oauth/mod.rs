//! The OAuth 2.1 server that MCP clients sign in through. Clients are public: PKCE stands in for a secret.
//!
//! The authorization endpoint is a page of the app, which uses [`Authorization`].

mod authorize;
mod register;
mod token;

pub use authorize::Authorization;
use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use domain::Error;
use serde_json::{Value, json};

use crate::{Api, status_of};

pub const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";
const SCOPES: [&str; 2] = ["read", "write"];
const LARGEST_REQUEST: usize = 32 * 1024;

pub fn router() -> Router<Api> {
    Router::new()
        .route(RESOURCE_METADATA, get(resource_metadata))
        .route(&format!("{RESOURCE_METADATA}/mcp"), get(resource_metadata))
        .route("/.well-known/oauth-authorization-server", get(server_metadata))
        // Clients try other names too, and must not be sent on to the sign-in page.
        .route("/.well-known/{*other}", get(StatusCode::NOT_FOUND))
        .route("/oauth/register", post(register::register))
        .route("/oauth/token", post(token::issue))
        .route("/oauth/revoke", post(token::revoke))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
}

/// What tokens are for.
pub fn resource(site: &str) -> String {
    format!("{site}/mcp")
}

pub fn scope(may_write: bool) -> String {
    SCOPES[..=usize::from(may_write)].join(" ")
}

/// Clients differ over a final slash, and some name the site for its one resource.
fn is_our_resource(site: &str, named: &str) -> bool {
    let named = named.trim_end_matches('/');
    named.eq_ignore_ascii_case(site) || named.eq_ignore_ascii_case(&resource(site))
}

async fn resource_metadata(State(api): State<Api>, headers: HeaderMap) -> Response {
    let site = api.site(&headers);
    uncached(
        StatusCode::OK,
        json!({
            "resource": resource(&site),
            "resource_name": "Sidelong",
            "authorization_servers": [site],
            "scopes_supported": SCOPES,
            "bearer_methods_supported": ["header"],
        }),
    )
}

async fn server_metadata(State(api): State<Api>, headers: HeaderMap) -> Response {
    let site = api.site(&headers);
    uncached(
        StatusCode::OK,
        json!({
            "issuer": site,
            "authorization_endpoint": format!("{site}/oauth/authorize"),
            "token_endpoint": format!("{site}/oauth/token"),
            "registration_endpoint": format!("{site}/oauth/register"),
            "revocation_endpoint": format!("{site}/oauth/revoke"),
            "scopes_supported": SCOPES,
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none"],
            "revocation_endpoint_auth_methods_supported": ["none"],
            "authorization_response_iss_parameter_supported": true,
        }),
    )
}

fn uncached(status: StatusCode, body: Value) -> Response {
    (status, [(header::CACHE_CONTROL, "no-store")], Json(body)).into_response()
}

/// An error as OAuth words it.
struct Refused {
    status: StatusCode,
    code: &'static str,
    description: String,
}

impl Refused {
    fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self { status: StatusCode::BAD_REQUEST, code, description: description.into() }
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self { status: status_of(&error), ..Self::new("temporarily_unavailable", error.to_string()) }
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        uncached(self.status, json!({ "error": self.code, "error_description": self.description }))
    }
}
