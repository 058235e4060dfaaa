//! Tells a tab the number of its workspace's latest change, and when an MCP client has looked at the screen. The tab
//! then reloads what it shows, through the usual checks. It is a WebSocket because browsers allow only six HTTP/1.1 connections to a host.

use std::time::Duration;

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use tokio::sync::watch;

use crate::{Api, Caller, Refusal};

/// Under the minute after which proxies close a quiet connection.
const REPEAT_EVERY: Duration = Duration::from_secs(25);

pub async fn connect(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let actor = caller.actor?;
    let (changes, looks) = (api.feed.changes(&actor).await?, api.feed.looks(&actor));
    Ok(upgrade.read_buffer_size(256).max_message_size(256).on_upgrade(|socket| announce(socket, changes, looks)))
}

async fn announce(mut socket: WebSocket, mut changes: watch::Receiver<i64>, mut looks: watch::Receiver<i64>) {
    loop {
        let latest = *changes.borrow_and_update();
        if socket.send(Message::text(latest.to_string())).await.is_err() {
            return;
        }
        tokio::select! {
            changed = changes.changed() => if changed.is_err() { return },
            looked = looks.changed() => if looked.is_err() || socket.send(Message::text("looked")).await.is_err() { return },
            message = socket.recv() => if !matches!(message, Some(Ok(Message::Ping(_) | Message::Pong(_)))) { return },
            () = tokio::time::sleep(REPEAT_EVERY) => {}
        }
    }
}
