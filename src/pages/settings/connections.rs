//! The MCP clients that may act for this person.

use chrono::{DateTime, Utc};
use domain::{Connection, ConnectionId};
use leptos::{prelude::*, server_fn::codec::Json};

use super::{client_setup::client_setup, new_token};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::error::AppError,
    ui::{Each, Icon, Today},
    widgets::{app_state::AppState, loading::loaded},
};

pub fn section() -> AnyView {
    view! {
        <section class="setting" id="connections">
            <h2>{text!(connections.title)}</h2>
            <small>{text!(connections.hint)}</small>
            {loaded(|| (), |()| load_connections(), content)}
        </section>
    }
    .into_any()
}

fn content(data: RwSignal<(String, Vec<Connection>)>) -> AnyView {
    let (app, url) = (AppState::get(), StoredValue::new(data.read().0.clone()));
    let key = |connection: &Connection| {
        (connection.id, connection.sees_screen, connection.used_at, connection.looked_at, connection.expired)
    };
    view! {
        {client_setup(url.get_value(), None)}
        <ul class="connections" aria-label=text!(connections.list)>
            <Each each=move || data.read().1.clone() key=key children=move |connection| row(app, connection) />
        </ul>
        <button class="button" on:click=move |_| new_token::open(app, url.get_value())>
            {Icon::Plus.draw()}
            {text!(token.new)}
        </button>
    }
    .into_any()
}

fn row(app: AppState, connection: Connection) -> AnyView {
    let Connection {
        id,
        name,
        signed_in,
        may_write,
        sees_screen,
        sees_hidden,
        used_at,
        looked_at,
        expires_at,
        expired,
        workspaces,
        ..
    } = connection;
    let today = Today::get();
    let facts = move || {
        let when = |instant: DateTime<Utc>| today.label_time(instant);
        let facts = [
            Some(workspaces.join(", ")),
            Some(used_at.map_or_else(|| text!(connections.never_used), |at| text!(connections.used, when = when(at)))),
            looked_at.map(|at| text!(connections.looked, when = when(at))),
            expires_at
                .filter(|_| !signed_in && !expired)
                .map(|at| text!(connections.expires, when = today.label_instant(at))),
        ];
        today.day().map(|_| facts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    };
    let warning = text!(connections.confirm, name = &name);
    let revoke = move |_| {
        app.overlay.confirm(warning.clone(), text!(connections.revoke), move || {
            drop(app.live.write(move |_| revoke_connection(id)))
        });
    };
    let share = move |event| {
        let shared = event_target_checked(&event);
        drop(app.live.write(move |_| share_screen(id, shared)));
    };
    view! {
        <li>
            <div>
                <p>
                    <b>{name.clone()}</b>
                    <span class="badge">
                        {if signed_in { text!(connections.signed_in) } else { text!(connections.token) }}
                    </span>
                    <span class="badge">{if may_write { text!(access.write) } else { text!(access.read) }}</span>
                    {sees_hidden.then(|| view! { <span class="badge">{text!(access.hidden)}</span> })}
                    {expired.then(|| view! { <span class="badge overdue">{text!(connections.expired)}</span> })}
                </p>
                <small>{facts}</small>
                <label class="tick">
                    <input type="checkbox" checked=sees_screen on:change=share />
                    {text!(access.screen)}
                </label>
            </div>
            <button class="button danger" aria-label=text!(connections.revoke_named, name) on:click=revoke>
                {text!(connections.revoke)}
            </button>
        </li>
    }
    .into_any()
}

/// Returns the URL of the MCP endpoint, and the connections.
#[server(input = Json)]
async fn load_connections() -> Result<(String, Vec<Connection>), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok((format!("{}/mcp", request::site()), store.connections(&actor).await?))
}

#[server(input = Json)]
async fn revoke_connection(id: ConnectionId) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.revoke_connection(&actor, id).await?)
}

#[server(input = Json)]
async fn share_screen(id: ConnectionId, shared: bool) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.share_screen(&actor, id, shared).await?)
}
