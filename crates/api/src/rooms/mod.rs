//! Co-editing. An open editor has a WebSocket to its note's room, and `editor/sharing/protocol.ts` describes their messages.

mod presence;
mod room;

use std::time::Duration;

use axum::{
    Extension,
    extract::{
        Query, State, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket, close_code},
    },
    response::Response,
};
use domain::{NoteId, limits};
use serde::Deserialize;
use store::Actor;
use tokio::{
    sync::{Semaphore, mpsc},
    time::{interval, timeout},
};

use self::room::{Event, PeerId};
use crate::{Api, Caller, Refusal, admission, login::login_in};

/// Under the minute after which proxies close a quiet connection. The login is checked this often too.
const HEARTBEAT: Duration = Duration::from_secs(20);
/// An editor that falls this many messages behind is dropped, and starts again.
const BACKLOG: usize = 4_096;
const LONGEST_CURSOR: usize = 200;

static EDITORS: Semaphore = Semaphore::const_new(limits::LIVE_TABS);

#[derive(Deserialize)]
pub struct Wanted {
    note: NoteId,
}

pub async fn connect(
    State(api): State<Api>,
    Extension(caller): Extension<Caller>,
    Query(Wanted { note }): Query<Wanted>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let actor = caller.actor()?;
    let Ok(place) = EDITORS.try_acquire() else { return Ok(admission::busy()) };
    let upgrade = upgrade.read_buffer_size(4_096).max_message_size(limits::TEXT_UPDATE_BYTES);
    Ok(upgrade.on_upgrade(async move |mut socket| {
        let code = take_part(&api, (&actor, &caller.token), note, &mut socket).await.unwrap_or(close_code::AWAY);
        _ = timeout(HEARTBEAT, socket.send(Message::Close(Some(CloseFrame { code, reason: "".into() })))).await;
        drop(place);
    }))
}

/// Until either side leaves. Returns the code to close with, if the editor has done wrong.
async fn take_part(api: &Api, (actor, token): (&Actor, &str), note: NoteId, socket: &mut WebSocket) -> Option<u16> {
    let mut personal = api.notifications.person(actor);
    let is_still_allowed =
        async || login_in(&api.store, token, actor.workspace, None).await.is_ok_and(|it| it.actor.role == actor.role);
    is_still_allowed().await.then_some(())?;
    api.store.seed_text(actor, note).await.ok()?;
    let (id, (outbox, mut news)) = (rand::random::<PeerId>(), mpsc::channel(BACKLOG));
    let room = room::of(api, note);
    room.send(Event::Joined(id, actor.user, outbox)).await.ok()?;

    let exchange = async {
        let (mut timer, mut is_silent) = (interval(HEARTBEAT), false);
        timer.reset();
        loop {
            tokio::select! {
                biased;
                heard = personal.changed() => (heard.is_ok() && is_still_allowed().await).then_some(())?,
                message = news.recv() => match message? {
                    Message::Close(_) => return Some(close_code::POLICY),
                    message => timeout(HEARTBEAT, socket.send(message)).await.ok()?.ok()?,
                },
                message = socket.recv() => {
                    is_silent = false;
                    match message? {
                        Ok(Message::Binary(update)) if actor.may_write => room.send(Event::Typed(id, update.into())).await.ok()?,
                        Ok(Message::Text(cursor)) if cursor.len() <= LONGEST_CURSOR => {
                            room.send(Event::Moved(id, cursor.to_string())).await.ok()?
                        }
                        Ok(Message::Ping(_) | Message::Pong(_)) => {}
                        Ok(Message::Close(_)) => return None,
                        _ => return Some(close_code::POLICY),
                    }
                }
                _ = timer.tick() => {
                    (!std::mem::replace(&mut is_silent, true) && is_still_allowed().await).then_some(())?;
                    socket.send(Message::Ping(Default::default())).await.ok()?;
                    socket.send(Message::text("{}")).await.ok()?;
                }
            }
        }
    };
    let code = exchange.await;
    _ = room.send(Event::Left(id)).await;
    code
}
