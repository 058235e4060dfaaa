//! The HTTP that is not a page or a server function: who is calling, single sign-on, imports, exports, files, live
//! updates, calendar feeds, MCP, the HTTP API, webhooks, OAuth, health and metrics.
//!
//! This is plain axum and knows nothing of Leptos.

mod admission;
mod calendar;
pub mod embeds;
mod export;
mod feed;
mod files;
mod heavy;
mod import;
mod live;
mod login;
mod mcp;
mod metrics;
mod oauth;
mod origin;
mod requests;
mod rooms;
mod sign_on;
mod site;
mod tool_calls;
mod v1;
mod visitor;
pub mod webhooks;

use std::{path::PathBuf, sync::Arc};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::StatusCode,
    middleware::{from_fn, from_fn_with_state, map_request_with_state},
    response::{IntoResponse, Response},
    routing::{get, post, put},
};
use domain::{Error, Problem, limits};
pub use export::move_to_workspace;
pub use ipnet::IpNet;
pub use login::{Caller, cookie_value, own_page};
pub use metrics::metrics;
pub use oauth::Authorization;
use search::Search;
pub use sign_on::Provider;
use store::{Notifications, Store};
use url::Url;

#[derive(Clone)]
pub struct Api {
    pub store: Store,
    pub notifications: Notifications,
    pub search: Search,
    pub hosting: Arc<Hosting>,
}

/// What the server's settings say of where it runs and how people reach it.
#[derive(Default)]
pub struct Hosting {
    /// The address that people use, when a proxy stands in front.
    pub public_url: Option<Url>,
    /// Those whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    pub provider: Option<Provider>,
    pub mailer: Option<delivery::Mailer>,
    /// The private ranges that push services may be in.
    pub push_allowed: Vec<IpNet>,
    /// The private ranges that webhooks may reach.
    pub webhooks_allowed: Vec<IpNet>,
    /// Where imports and exports keep their scratch files.
    pub data_dir: Option<PathBuf>,
}

impl Api {
    pub async fn pusher(&self) -> domain::Result<delivery::Pusher> {
        let key = self.store.push_key(&delivery::new_push_key()).await?;
        delivery::Pusher::new(&key, self.hosting.push_allowed.clone()).map_err(|error| {
            tracing::error!("{error:#}");
            Error::Internal
        })
    }

    /// Adds this crate's routes to the app's, and puts the origin check and the login in front of all that a
    /// browser calls.
    pub fn serve(self, app: Router, naming: sign_on::Naming) -> Router {
        let for_programs = oauth::router()
            .route("/mcp", mcp::route(self.clone()).with_state(()))
            .route("/mcp/", mcp::route(self.clone()).with_state(()))
            .route("/feeds/{secret}", get(calendar::feed))
            .layer(from_fn(admission::admit))
            .merge(v1::router())
            .route("/uploads/{secret}", put(files::upload_from_shell).layer(from_fn(admission::admit_stream)))
            .route("/healthz", get(health))
            .layer(from_fn(requests::observe))
            .with_state(self.clone());
        let signed_in = |routes: Router| {
            routes
                .layer(from_fn_with_state(self.clone(), login::identify))
                .layer(from_fn_with_state(self.clone(), origin::check))
        };
        let uploads = Router::new()
            .route("/api/import", post(import::upload).layer(DefaultBodyLimit::max(limits::IMPORT_BYTES)))
            .route("/api/files", post(files::upload))
            .with_state(self.clone());
        let others = sign_on::router(naming)
            .route("/api/export", get(export::download))
            .route("/files/{id}/{name}", get(files::download))
            .route("/shared/{secret}/{note}/{file}", get(files::download_shared))
            .route("/api/live", get(live::connect))
            .route("/api/text", get(rooms::connect))
            .with_state(self.clone())
            .merge(app);
        let for_browsers = (signed_in(uploads).layer(from_fn(admission::admit_stream)))
            .merge(signed_in(others).layer(from_fn(admission::admit)))
            .layer(from_fn(requests::observe));
        (for_browsers.clone().nest_service("/w/{workspace}", for_browsers))
            .merge(for_programs)
            .layer(map_request_with_state(self, visitor::locate))
    }
}

async fn health(State(api): State<Api>) -> (StatusCode, &'static str) {
    if api.store.is_reachable().await {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "no database\n")
    }
}

pub fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::SignedOut => StatusCode::UNAUTHORIZED,
        Error::NotFound | Error::Invalid(Problem::BadLink) => StatusCode::NOT_FOUND,
        Error::Forbidden => StatusCode::FORBIDDEN,
        Error::Invalid(Problem::TooManyCalls | Problem::TooManyAttempts) => StatusCode::TOO_MANY_REQUESTS,
        Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
        Error::Conflict => StatusCode::CONFLICT,
        Error::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Error::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

/// An error as a response.
pub struct Refusal(pub Error);

impl<E: Into<Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (status_of(&self.0), Json(self.0)).into_response()
    }
}
