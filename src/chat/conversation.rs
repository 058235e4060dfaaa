//! The conversation on screen: sending, following a turn's stream, and stopping it.

use domain::{
    Ask, AssistantMode, Chip, ConversationId, Ending, Error, Failure, Request, Turn, TurnEvent, TurnId, ViewContext,
};
use futures::StreamExt;
use gloo_timers::future::TimeoutFuture;
use leptos::{
    prelude::*,
    server_fn::codec::{ByteStream, Json, Streaming},
    task::spawn_local,
};
use serde::{Deserialize, Serialize};

use crate::{browser, fault::Fault, live::Live, side_panel::Drafts, view_context::Screen};

const RECONNECT_MILLIS: u32 = 1_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    id: Option<ConversationId>,
    turns: Vec<Turn>,
    pub has_model: bool,
    pub mode: AssistantMode,
}

#[derive(Clone, Copy)]
pub struct Conversation {
    pub turns: RwSignal<Vec<Turn>>,
    /// The message being written.
    pub typed: RwSignal<String>,
    /// Chips taken off the next message.
    pub removed: RwSignal<Vec<Chip>>,
    /// The screen, less those chips. The chips and the outgoing message both come from this.
    pub context: Memo<ViewContext>,
    pub running: Memo<Option<TurnId>>,
    /// The stream is broken and is being tried again.
    pub reconnecting: RwSignal<bool>,
    /// `None` until the first message.
    id: StoredValue<Option<ConversationId>>,
    live: Live,
    drafts: Drafts,
}

impl Conversation {
    pub fn new(stored: Stored) -> Self {
        let (screen, turns, removed) = (Screen::get().winner, RwSignal::new(stored.turns), RwSignal::new(Vec::new()));
        let conversation = Self {
            turns,
            typed: browser::kept_text("message".to_owned()),
            removed,
            context: Memo::new(move |_| removed.read().iter().fold(screen.get(), ViewContext::without)),
            running: Memo::new(move |_| turns.read().last().filter(|turn| turn.ending.is_none()).map(|turn| turn.id)),
            reconnecting: RwSignal::new(false),
            id: StoredValue::new(stored.id),
            live: Live::get(),
            drafts: Drafts::get(),
        };
        // A chip was removed from one screen. Another screen starts whole.
        let place = Memo::new(move |_| screen.with(|screen| (screen.mode, screen.board, screen.trash, screen.note)));
        Effect::watch(move || place.get(), move |_, _, _| removed.set(Vec::new()), false);
        Effect::new(move || {
            _ = conversation.running.get_untracked().map(|id| spawn_local(conversation.follow(id, None)))
        });
        conversation
    }

    pub fn start_afresh(self) {
        self.stop();
        self.id.set_value(None);
        self.turns.set(Vec::new());
        browser::focus(".message-box textarea");
    }

    pub fn send(self, request: Request) {
        if self.running.get_untracked().is_some() {
            return;
        }
        let ask = Ask {
            turn: TurnId::from_random(browser::random),
            conversation: *self.id.write_value().get_or_insert_with(|| ConversationId::from_random(browser::random)),
            request,
            context: self.context.get_untracked(),
            time_zone: browser::time_zone(),
        };
        let before = self.turns.get_untracked();
        self.turns.update(|turns| {
            let (question, chips) = match &ask.request {
                Request::Message(message) => (Some(message.clone()), ask.context.chips()),
                Request::MyTasks => (None, ask.context.chips()),
                Request::Retry(_) => turns.pop().map(|turn| (turn.question, turn.chips)).unwrap_or_default(),
            };
            turns.push(Turn::new(ask.turn, question, chips));
        });
        let removed = self.removed.try_update(std::mem::take).unwrap_or_default();
        spawn_local(async move {
            match self.start(&ask).await {
                Ok(events) => self.follow(ask.turn, Some(events)).await,
                // Nothing was started, so everything goes back to where it was.
                Err(fault) => {
                    self.live.report(&fault);
                    self.turns.set(before);
                    self.removed.set(removed);
                    if let Request::Message(message) = ask.request {
                        self.typed.update(|typed| *typed = format!("{message}\n{typed}").trim().to_owned());
                    }
                }
            }
        });
    }

    pub fn stop(self) {
        if let Some(turn) = self.running.get_untracked() {
            // Stop may be pressed before the server has heard of the turn, or while it is away.
            spawn_local(async move {
                while stop_turn(turn).await.is_err() && self.running.try_get_untracked() == Some(Some(turn)) {
                    TimeoutFuture::new(RECONNECT_MILLIS / 2).await;
                }
            });
        }
    }

    /// What the model would be told now.
    pub async fn sentences(self, context: ViewContext) -> Result<Vec<String>, Fault> {
        self.drafts.flush().await;
        describe_screen(context, browser::time_zone()).await
    }

    /// The server describes the screen from its own data, so that must hold everything the user has done.
    async fn start(self, request: &Ask) -> Result<ByteStream<Fault>, Fault> {
        if let Some(fault) = self.drafts.flush().await.filter(|_| request.context.note.is_some()) {
            return Err(fault);
        }
        if self.live.stalled.get_untracked() {
            return Err(Fault(Error::Unavailable));
        }
        self.live.settle().await;
        match ask(request.clone()).await {
            // It may have arrived all the same. The second request then only follows that turn.
            Err(Fault(Error::Unavailable)) => ask(request.clone()).await,
            outcome => outcome,
        }
    }

    /// Until the turn ends, through any number of lost connections.
    async fn follow(self, id: TurnId, mut first: Option<ByteStream<Fault>>) {
        while self.running.try_get_untracked() == Some(Some(id)) {
            let stream = match first.take() {
                Some(stream) => Ok(stream),
                None => follow_turn(id).await,
            };
            match stream {
                Ok(stream) => self.read(id, stream).await,
                Err(Fault(Error::NotFound)) => {
                    self.apply(id, TurnEvent::Ended { ending: Ending::Failed(Failure::Interrupted), receipt: None })
                }
                Err(_) => {}
            }
            self.reconnecting.try_set(self.running.try_get_untracked() == Some(Some(id)));
            TimeoutFuture::new(RECONNECT_MILLIS).await;
        }
    }

    /// One event a line. A line, and a character within it, may be split across chunks.
    async fn read(self, id: TurnId, stream: ByteStream<Fault>) {
        self.reconnecting.try_set(false);
        let (mut chunks, mut buffer) = (std::pin::pin!(stream.into_inner()), Vec::new());
        while let Some(Ok(chunk)) = chunks.next().await {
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
        self.turns.try_update(|turns| turns.iter_mut().find(|turn| turn.id == id).map(|turn| turn.apply(event)));
    }
}

#[server(input = Json)]
pub async fn load_conversation() -> Result<Stored, Fault> {
    let ((store, actor), assistant) = (crate::server::signed_in()?, crate::server::assistant());
    let id = store.latest_conversation(&actor).await?;
    let turns = match id {
        Some(id) => assistant.conversation(&actor, id).await?,
        None => Vec::new(),
    };
    Ok(Stored { id, turns, has_model: assistant.model_name().is_some(), mode: store.assistant_mode(&actor).await? })
}

/// Starts the tool loop and streams the turn. The turn carries on if the stream is dropped.
#[server(name = AskAssistant, input = Json, output = Streaming)]
async fn ask(request: Ask) -> Result<ByteStream<Fault>, Fault> {
    let ((_, actor), turn) = (crate::server::signed_in()?, request.turn);
    crate::server::assistant().ask(&actor, request).await?;
    follow_turn(turn).await
}

#[server(input = Json, output = Streaming)]
async fn follow_turn(turn: TurnId) -> Result<ByteStream<Fault>, Fault> {
    let (_, actor) = crate::server::signed_in()?;
    let events = crate::server::assistant().follow(&actor, turn).await?;
    crate::server::stream_unbuffered();
    Ok(ByteStream::new(events.map(|event| Ok(format!("{}\n", serde_json::json!(event))))))
}

#[server(input = Json)]
async fn stop_turn(turn: TurnId) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.stop_turn(&actor, turn).await?)
}

#[server(input = Json)]
async fn describe_screen(context: ViewContext, time_zone: String) -> Result<Vec<String>, Fault> {
    let (_, actor) = crate::server::signed_in()?;
    Ok(crate::server::assistant().sentences(&actor, &context, &time_zone).await?)
}
