//! From a request's cookie and address to a person in one of their workspaces.

use axum::{
    Extension,
    extract::{OriginalUri, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use cookie::{Cookie, SameSite, time::Duration};
use domain::{Error, Result, WORKSPACE_COOKIE, WorkspaceId};
use store::{Actor, Login, Store, Visitor, WorkspaceHints};
use url::form_urlencoded;

use crate::Api;

const COOKIE: &str = "sidelong_login";
/// The longest that browsers allow. The server decides when a login really ends.
const COOKIE_DAYS: i64 = 400;

/// An extension of every request that a browser makes.
#[derive(Clone)]
pub struct Caller {
    pub login: Result<Login>,
    /// Empty without the cookie.
    pub token: String,
    pub visitor: Visitor,
    secure: bool,
}

/// A tab calls `/w/WORKSPACE/api/…`, so that it stays in its workspace whatever other tabs do. Any other request is
/// for the workspace of the note, board or file that it names, or else the one that this browser last showed.
pub async fn identify(
    State(api): State<Api>,
    OriginalUri(uri): OriginalUri,
    Extension(visitor): Extension<Visitor>,
    mut request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let token = cookie_value(headers, COOKIE).unwrap_or_default();
    let login = match uri.path().strip_prefix("/w/").and_then(|rest| rest.split('/').next()).map(str::parse) {
        Some(Ok(workspace)) if request.uri().path().starts_with("/api/") => {
            login_in(&api.store, &token, workspace, parameter(&uri, "as").as_deref()).await
        }
        Some(_) => return StatusCode::NOT_FOUND.into_response(),
        None => api.store.login(&token, wanted(&uri, headers)).await,
    };
    // A Secure cookie would never come back over plain http, so it follows the page that the browser is on.
    let page = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok()).filter(|origin| *origin != "null");
    let secure = page.map_or_else(|| api.site(headers), str::to_owned).starts_with("https://");
    request.extensions_mut().insert(Caller { login, token, visitor, secure });
    next.run(request).await
}

/// Not found, unless the person is a member. A tab names its `user`, so that its edits are never sent as somebody else's
/// who has signed in to the same browser since.
pub(crate) async fn login_in(store: &Store, token: &str, workspace: WorkspaceId, user: Option<&str>) -> Result<Login> {
    let login = store.login(token, WorkspaceHints { workspace: Some(workspace), ..WorkspaceHints::default() }).await?;
    match login.actor {
        Actor { user: found, .. } if user.is_some_and(|user| user != found.as_str()) => Err(Error::SignedOut),
        Actor { workspace: found, .. } if found != workspace => Err(Error::NotFound),
        _ => Ok(login),
    }
}

fn parameter(uri: &Uri, name: &str) -> Option<String> {
    let mut all = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    all.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn wanted(uri: &Uri, headers: &HeaderMap) -> WorkspaceHints {
    let parameter = |name| parameter(uri, name);
    let under = |folder| uri.path().strip_prefix(folder)?.split('/').next().map(str::to_owned);
    WorkspaceHints {
        note: under("/board/").or_else(|| parameter("note")).and_then(|id| id.parse().ok()),
        file: under("/files/").and_then(|id| id.parse().ok()),
        workspace: parameter("workspace")
            .or_else(|| cookie_value(headers, WORKSPACE_COOKIE))
            .and_then(|id| id.parse().ok()),
    }
}

pub fn cookie_value(headers: &HeaderMap, name: &str) -> Option<String> {
    (headers.get_all(header::COOKIE).iter())
        .flat_map(|line| Cookie::split_parse(String::from_utf8_lossy(line.as_bytes())).flatten())
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().to_owned())
}

/// `next` if it is one of our own pages, or else the board.
pub fn own_page(next: &str) -> &str {
    let is_ours =
        next.starts_with('/') && !next.starts_with("//") && next.chars().all(|c| c.is_ascii_graphic() && c != '\\');
    if is_ours { next } else { "/board" }
}

impl Caller {
    pub fn actor(&self) -> Result<Actor> {
        self.login.clone().map(|login| login.actor)
    }

    /// The `Set-Cookie` value that signs this browser in, or out with `None`.
    pub fn cookie(&self, token: Option<&str>) -> Result<HeaderValue> {
        self.named_cookie(COOKIE, token)
    }

    /// The `Set-Cookie` value that keeps something in this browser, or forgets it with `None`.
    pub fn named_cookie(&self, name: &str, value: Option<&str>) -> Result<HeaderValue> {
        self.cookie_for(name, value.unwrap_or_default(), Duration::days(if value.is_some() { COOKIE_DAYS } else { 0 }))
    }

    pub(crate) fn cookie_for(&self, name: &str, value: &str, life: Duration) -> Result<HeaderValue> {
        let cookie = Cookie::build((name, value))
            .path("/")
            .http_only(true)
            .secure(self.secure)
            // With Strict, people who arrive by a link would look signed out.
            .same_site(SameSite::Lax)
            .max_age(life);
        cookie.to_string().parse().map_err(|_| Error::Internal)
    }
}
