//! Reads what a page of the workspace shows, before it is drawn. The HTML is drawn from this seed, and carries it to the browser.

use std::sync::Arc;

use api::{Api, Caller};
use assistant::Assistant;
use axum::{
    Extension,
    extract::{Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};
use domain::{
    BoardRef, Clock, Error, Result, View, limits,
    replica::{Found, Query},
};
use store::Actor;

use crate::{
    app::is_in_workspace,
    platform::{browser::ZONE_COOKIE, request::clock_in, url_state},
    sync::reads::{
        Seed, SeededNote,
        server::{self, Build},
    },
};

pub async fn attach(
    State((api, assistant, build)): State<(Api, Assistant, Build)>,
    Extension(caller): Extension<Caller>,
    mut request: Request,
    next: Next,
) -> Response {
    let uri = request.uri().clone();
    if let (true, Ok(actor)) = (uri.path().split('/').nth(1).is_some_and(is_in_workspace), caller.actor()) {
        let (clock, query) =
            (clock_in(api::cookie_value(request.headers(), ZONE_COOKIE)), uri.query().unwrap_or_default());
        let seed = async {
            let change = api.store.latest_change(&actor).await?;
            let (catalog, personal, view, note) = futures::try_join!(
                api.store.catalog(&actor),
                server::personal(&api.store, &assistant, &actor, &build),
                view(&api, &actor, clock, uri.path(), query),
                note(&api, &actor, query),
            )?;
            Ok::<_, Error>(Seed { change, catalog, personal, view, note })
        };
        match seed.await {
            Ok(seed) => _ = request.extensions_mut().insert(Arc::new(seed)),
            Err(error) => return (api::status_of(&error), error.to_string()).into_response(),
        }
    }
    next.run(request).await
}

/// If it is refused, the browser asks again and says why.
async fn view(api: &Api, actor: &Actor, clock: Clock, path: &str, parameters: &str) -> Result<Option<(Query, Found)>> {
    let (view, page) = (View::at(path, parameters), url_state::page_in(parameters));
    // The browser sorts a board, so it needs all the cards to know the first.
    let most = if view.order.sorts_board() { limits::CARDS_SHOWN } else { limits::CARDS_SEEDED };
    let query = match path.trim_matches('/').split_once('/').unwrap_or((path.trim_matches('/'), "")) {
        // Only the browser knows which days it shows.
        _ if view.calendar.is_some() => return Ok(None),
        ("board", "") => Query::of(Some(BoardRef::Workspace), &view, page),
        ("board", id) if let Ok(id) = id.parse() => Query::of(Some(BoardRef::Note(id)), &view, page),
        ("notes", "") => Query::of(None, &view, page),
        ("trash", "") => Query::List { filters: view.filters, order: view.order, trashed: true, page },
        _ => return Ok(None),
    };
    let Ok(answer) = server::answer(api, actor, clock, &query, most).await else { return Ok(None) };
    let rows = server::rows(&api.store, actor, &query, &answer).await?;
    Ok(Some((query, Found { answer, rows })))
}

async fn note(api: &Api, actor: &Actor, parameters: &str) -> Result<Option<SeededNote>> {
    let Some(id) = url_state::value(parameters, "note").and_then(|id| id.parse().ok()) else { return Ok(None) };
    match server::note(&api.store, actor, id, 0).await {
        Err(Error::NotFound) => Ok(Some((id, None))),
        note => Ok(Some((id, Some(note?)))),
    }
}
