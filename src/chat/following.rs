//! Reads a running turn's stream into the conversation.

use domain::{Ending, Error, Failure, TurnEvent, TurnId};
use futures::StreamExt;
use gloo_timers::future::TimeoutFuture;
use leptos::{
    prelude::*,
    server_fn::codec::{ByteStream, Json, Streaming},
};

use super::conversation::Conversation;
use crate::fault::Fault;

pub const RECONNECT_MILLIS: u32 = 1_000;

impl Conversation {
    /// Until the turn or the visit ends, through any number of lost connections.
    pub(super) async fn follow(self, id: TurnId, visit: u32, mut first: Option<ByteStream<Fault>>) {
        let is_wanted =
            move || self.visit.try_get_value() == Some(visit) && self.running.try_get_untracked() == Some(Some(id));
        while is_wanted() {
            let stream = match first.take() {
                Some(stream) => Ok(stream),
                None => follow_turn(id).await,
            };
            match stream {
                Ok(stream) => self.read(id, stream, is_wanted).await,
                Err(Fault(Error::NotFound)) => {
                    let ending = Ending::Failed(Failure::Interrupted);
                    self.apply(id, TurnEvent::Ended { ending, receipt: None, markdown: String::new() });
                }
                Err(_) => {}
            }
            self.reconnecting.try_set(is_wanted());
            if !is_wanted() {
                // Settings may be showing the usage.
                return self.live.refresh();
            }
            TimeoutFuture::new(RECONNECT_MILLIS).await;
        }
    }

    /// One event a line. A line, and a character within it, may be split across chunks.
    async fn read(self, id: TurnId, stream: ByteStream<Fault>, is_wanted: impl Fn() -> bool) {
        self.reconnecting.try_set(false);
        let (mut chunks, mut buffer) = (std::pin::pin!(stream.into_inner()), Vec::new());
        while let Some(Ok(chunk)) = chunks.next().await.filter(|_| is_wanted()) {
            buffer.extend(chunk);
            while let Some(end) = buffer.iter().position(|byte| *byte == b'\n') {
                let line: Vec<_> = buffer.drain(..=end).collect();
                match serde_json::from_slice(&line) {
                    Ok(TurnEvent::Heartbeat) | Err(_) => {}
                    Ok(event) => self.apply(id, event),
                }
            }
        }
    }

    fn apply(self, id: TurnId, event: TurnEvent) {
        match &event {
            TurnEvent::Began(turn) => turn.steps.iter().for_each(|step| self.lit.light(&step.changed)),
            TurnEvent::ToolResult { changed, .. } => self.lit.light(changed),
            _ => {}
        }
        self.turns.try_update(|turns| turns.iter_mut().find(|turn| turn.id == id).map(|turn| turn.apply(event)));
    }
}

#[server(input = Json, output = Streaming)]
pub async fn follow_turn(turn: TurnId) -> Result<ByteStream<Fault>, Fault> {
    let (_, actor) = crate::server::signed_in()?;
    let events = crate::server::assistant().follow(&actor, turn).await?;
    crate::server::stream_unbuffered();
    Ok(ByteStream::new(events.map(|event| Ok(format!("{}\n", serde_json::json!(event))))))
}
