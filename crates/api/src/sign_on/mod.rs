//! Single sign-on. Between leaving and coming back, all that is known waits in a cookie, so any process can finish.

mod provider;

use axum::{
    Extension, Router,
    extract::{Query, State},
    http::{HeaderMap, HeaderValue, header, request::Parts},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
    routing::get,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use cookie::time::Duration;
use domain::{Error, Problem, Result, UserId};
pub use provider::Provider;
use provider::{OtherIssuer, Proof};
use serde::{Deserialize, Serialize};
use store::{Attempt, FirstNames};
use url::form_urlencoded;

use crate::{Api, Caller, cookie_value, own_page};

const COOKIE: &str = "sidelong_sign_on";
const MINUTES: i64 = 15;

#[derive(Serialize, Deserialize)]
struct Wish {
    #[serde(default)]
    next: String,
    invitation: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Pending {
    proof: Proof,
    wish: Wish,
    /// Who was signed in already, and wants to sign in this way too.
    connects: Option<UserId>,
}

#[derive(Deserialize)]
struct Answer {
    code: Option<String>,
    #[serde(default)]
    state: String,
}

/// Names what a new account starts with, in the language of a request.
pub type Naming = fn(Parts) -> FirstNames;

pub fn router(naming: Naming) -> Router<Api> {
    Router::new().route("/sso/start", get(start)).route("/sso/callback", get(callback)).layer(Extension(naming))
}

async fn start(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(wish): Query<Wish>,
    headers: HeaderMap,
) -> Response {
    let leave = async {
        let connects = caller.actor().ok().map(|actor| actor.user);
        let begun = provider(&api, &caller).await?.begin(way_back(&api, &headers), connects.is_some()).await;
        let (url, proof) = begun.map_err(failed)?;
        let pending = serde_json::to_vec(&Pending { proof, wish, connects }).map_err(|_| Error::Internal)?;
        Ok((url, vec![caller.cookie_for(COOKIE, &BASE64_URL_SAFE_NO_PAD.encode(pending), Duration::minutes(MINUTES))?]))
    };
    redirect(leave.await)
}

async fn callback(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Extension(naming): Extension<Naming>,
    Query(answer): Query<Answer>,
    request: Parts,
) -> Response {
    let (headers, names) = (request.headers.clone(), naming(request));
    let arrive = async {
        let (store, visitor, provider) = (&api.store, &caller.visitor, provider(&api, &caller).await?);
        let pending = cookie_value(&headers, COOKIE)
            .and_then(|value| serde_json::from_slice::<Pending>(&BASE64_URL_SAFE_NO_PAD.decode(value).ok()?).ok())
            .filter(|pending| *pending.proof.state.secret() == answer.state);
        let (Pending { proof, wish, connects }, code) = pending.zip(answer.code).ok_or(Problem::SignOnUnfinished)?;
        let identity = provider.finish(way_back(&api, &headers), code, proof).await.map_err(failed)?;
        let mut cookies = vec![caller.named_cookie(COOKIE, None)?];
        match caller.actor() {
            Ok(actor) if connects == Some(actor.user) => store.connect_identity(&actor, &identity).await?,
            _ => {
                let user = store.identify(&identity, wish.invitation.as_deref(), visitor, &names).await?;
                cookies.push(caller.cookie(Some(&store.begin_login(user, visitor).await?))?);
            }
        }
        // A new account has spent its invitation. Somebody who had one is still asked whether to join.
        let next = match wish.invitation {
            Some(code) if store.offer(&code, None, visitor).await.is_ok() => format!("/join/{code}"),
            _ => wish.next,
        };
        Ok((own_page(&next).to_owned(), cookies))
    };
    redirect(arrive.await)
}

async fn provider<'a>(api: &'a Api, caller: &Caller) -> Result<&'a Provider> {
    let provider = api.hosting.provider.as_ref().ok_or(Error::NotFound)?;
    api.store.count(Attempt::Provider, &caller.visitor).await.map(|()| provider)
}

fn way_back(api: &Api, headers: &HeaderMap) -> String {
    format!("{}/sso/callback", api.site(headers))
}

fn failed(error: anyhow::Error) -> Error {
    tracing::warn!("single sign-on failed: {error:#}");
    if error.is::<OtherIssuer>() { Problem::OtherIssuer } else { Problem::ProviderFailed }.into()
}

/// A failure goes to a page that puts it in the person's language.
fn redirect(outcome: Result<(String, Vec<HeaderValue>)>) -> Response {
    let (url, cookies) = outcome.unwrap_or_else(|error| {
        let why: String = form_urlencoded::byte_serialize(&serde_json::to_vec(&error).unwrap_or_default()).collect();
        (format!("/sso/failed?why={why}"), Vec::new())
    });
    let cookies = AppendHeaders(cookies.into_iter().map(|cookie| (header::SET_COOKIE, cookie)));
    ([(header::CACHE_CONTROL, "no-store")], cookies, Redirect::to(&url)).into_response()
}
