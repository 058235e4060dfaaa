//! The conversation on screen: sending, following the answer, stopping, and changing to another.

use std::mem::take;

use domain::{
    Ask, Chip, ConversationId, Ending, Error, Failure, Mention, Request, Turn, TurnEvent, TurnId, ViewContext,
};
use futures::StreamExt;
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, server_fn::codec::ByteStream, task::spawn_local};

use super::{
    current::{self, Current},
    mentions,
    requests::{
        Stored, ask, describe_screen, follow_turn, load_conversation, read_ahead, stop_turn, switch_conversation,
    },
};
use crate::{
    platform::{browser, error::AppError, storage, view_context::Screen},
    sync::{
        drafts::Drafts,
        edits::{Edits, Step},
        live::Live,
        recent_changes::RecentChanges,
    },
};

pub const RECONNECT_MILLIS: u32 = 1_000;

#[derive(Clone, Copy)]
pub struct Conversation {
    pub turns: RwSignal<Vec<Turn>>,
    pub current: RwSignal<Current>,
    /// The message being written.
    pub typed: RwSignal<String>,
    /// Chips taken off the next message.
    pub removed: RwSignal<Vec<Chip>>,
    /// What the next message points at.
    pub mentions: RwSignal<Vec<Mention>>,
    /// The screen and the mentions, less those chips. The chips and the outgoing message both come from this.
    pub context: Memo<ViewContext>,
    pub running: Memo<Option<TurnId>>,
    /// The stream is broken and is being tried again.
    pub reconnecting: RwSignal<bool>,
    /// `None` until the first message.
    pub id: StoredValue<Option<ConversationId>>,
    /// Advances when another conversation is shown, which ends the streams of the last.
    pub visit: StoredValue<u32>,
    pub recent_changes: RecentChanges,
    pub live: Live,
    /// The one that was last chosen from the history, unless a new one was begun since.
    wanted: StoredValue<Option<ConversationId>>,
    drafts: Drafts,
    edits: Edits,
}

impl Conversation {
    pub fn new(stored: Stored) -> Self {
        let Screen { winner: screen, passage, .. } = Screen::get();
        let (turns, removed, mentions) = (RwSignal::new(stored.turns), RwSignal::new(Vec::new()), RwSignal::default());
        let typed = storage::persisted_text("message".to_owned());
        let named = mentions::still_named(mentions, typed);
        let whole = move || ViewContext { passage: passage.get(), mentions: named.get(), ..screen.get() };
        let conversation = Self {
            turns,
            current: current::follow(turns),
            typed,
            removed,
            mentions,
            context: Memo::new(move |_| removed.read().iter().fold(whole(), ViewContext::without)),
            running: Memo::new(move |_| turns.read().last().filter(|turn| turn.ending.is_none()).map(|turn| turn.id)),
            reconnecting: RwSignal::new(false),
            id: StoredValue::new(stored.id),
            visit: StoredValue::new(0),
            recent_changes: RecentChanges::get(),
            live: Live::get(),
            wanted: StoredValue::new(None),
            drafts: Drafts::get(),
            edits: Edits::get(),
        };
        // A chip was removed from one screen. Another screen starts whole.
        let place = Memo::new(move |_| screen.with(|screen| (screen.mode, screen.board, screen.trash, screen.note)));
        Effect::watch(move || place.get(), move |_, _, _| removed.set(Vec::new()), false);
        Effect::new(move || conversation.pick_up());
        conversation
    }

    pub fn start_afresh(self) {
        self.stop();
        self.wanted.set_value(None);
        self.show(None, Vec::new());
        drop(self.live.write(|_| switch_conversation(None)));
    }

    /// A turn that is running in the one that is left carries on. False if the server refused.
    pub async fn switch_to(self, id: ConversationId) -> bool {
        self.wanted.set_value(Some(id));
        let Some(turns) = self.live.write(move |_| switch_conversation(Some(id))).await else { return false };
        if self.wanted.try_get_value() == Some(Some(id)) {
            self.show(Some(id), turns);
        }
        true
    }

    pub fn show(self, id: Option<ConversationId>, turns: Vec<Turn>) {
        self.visit.update_value(|visit| *visit += 1);
        self.id.set_value(id);
        self.turns.set(turns);
        self.reconnecting.set(false);
        self.pick_up();
    }

    fn pick_up(self) {
        _ = self.running.get_untracked().map(|id| spawn_local(self.follow(id, self.visit.get_value(), None)));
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
        if matches!(ask.request, Request::Retry(_)) {
            // Its button is about to go.
            browser::focus_in_place(".chat-log");
        }
        let before = self.turns.get_untracked();
        self.turns.update(|turns| {
            let (question, chips) = match &ask.request {
                Request::Message(message) => (Some(message.clone()), ask.context.chips()),
                Request::MyTasks => (None, ask.context.chips()),
                Request::Choose { label, .. } => {
                    (Some(label.clone()), turns.last().map(|turn| turn.chips.clone()).unwrap_or_default())
                }
                Request::Retry(earlier) => take_back(turns, *earlier),
                Request::Edit(earlier, message) => (Some(message.clone()), take_back(turns, *earlier).1),
            };
            turns.push(Turn::new(ask.turn, question, chips));
        });
        let visit = self.visit.get_value();
        let (removed, mentions) = match ask.request {
            Request::Message(_) | Request::MyTasks => {
                (take(&mut *self.removed.write()), take(&mut *self.mentions.write()))
            }
            Request::Retry(_) | Request::Edit(..) | Request::Choose { .. } => Default::default(),
        };
        spawn_local(async move {
            match self.start(&ask).await {
                Ok(events) => {
                    self.follow(ask.turn, visit, Some(events)).await;
                    if matches!(ask.request, Request::Retry(_) | Request::Edit(..)) {
                        self.regain(&ask).await;
                    }
                }
                // Nothing was started, so everything goes back to where it was.
                Err(error) => {
                    self.live.report(&error);
                    if self.visit.get_value() == visit {
                        self.turns.set(before);
                    }
                    self.removed.write().extend(removed);
                    self.mentions.write().extend(mentions);
                    if let Request::Message(message) | Request::Edit(_, message) = ask.request {
                        self.typed.update(|typed| *typed = format!("{message}\n{typed}").trim().to_owned());
                    }
                }
            }
        });
    }

    /// Shows again the turns that a failed turn had replaced.
    async fn regain(self, ask: &Ask) {
        let has_failed = |turn: &Turn| turn.id == ask.turn && matches!(turn.ending, Some(Ending::Failed(_)));
        let is_due = || self.turns.try_with_untracked(|turns| turns.last().is_some_and(has_failed)) == Some(true);
        if is_due()
            && let Ok(stored) = load_conversation().await
            && is_due()
            && stored.id == Some(ask.conversation)
        {
            self.show(stored.id, stored.turns);
        }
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

    /// A local model takes seconds over the screen's sentences, which it can read while the message is being typed.
    pub fn read_ahead(self) {
        let context = self.context.get_untracked();
        spawn_local(async move { _ = read_ahead(context, browser::time_zone()).await });
    }

    /// What the model would be told now.
    pub async fn sentences(self, context: ViewContext) -> Result<Vec<String>, AppError> {
        self.drafts.flush().await;
        describe_screen(context, browser::time_zone()).await
    }

    /// The server describes the screen from its own data, so that must hold everything the user has done.
    async fn start(self, request: &Ask) -> Result<ByteStream<AppError>, AppError> {
        if let Some(error) = self.drafts.flush().await.filter(|_| request.context.note.is_some()) {
            return Err(error);
        }
        self.live.settle().await;
        if self.live.stalled.get_untracked() {
            return Err(AppError(Error::Unavailable));
        }
        match ask(request.clone()).await {
            // It may have arrived all the same. The second request then only follows that turn.
            Err(AppError(Error::Unavailable)) => ask(request.clone()).await,
            outcome => outcome,
        }
    }
}

/// Removes that turn and those after it, and returns its question and chips.
fn take_back(turns: &mut Vec<Turn>, id: TurnId) -> (Option<String>, Vec<Chip>) {
    let place = turns.iter().position(|turn| turn.id == id).unwrap_or(turns.len());
    turns.drain(place..).next().map(|turn| (turn.question, turn.chips)).unwrap_or_default()
}

impl Conversation {
    /// Until the turn or the visit ends, through any number of lost connections.
    pub async fn follow(self, id: TurnId, visit: u32, mut first: Option<ByteStream<AppError>>) {
        let is_wanted =
            move || self.visit.try_get_value() == Some(visit) && self.running.try_get_untracked() == Some(Some(id));
        while is_wanted() {
            let stream = match first.take() {
                Some(stream) => Ok(stream),
                None => follow_turn(id).await,
            };
            match stream {
                Ok(stream) => self.read(id, stream, is_wanted).await,
                Err(AppError(Error::NotFound)) => {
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
    async fn read(self, id: TurnId, stream: ByteStream<AppError>, is_wanted: impl Fn() -> bool) {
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
            TurnEvent::Began(turn) => turn.steps.iter().for_each(|step| self.recent_changes.light(&step.changed)),
            TurnEvent::ToolResult { changed, .. } => self.recent_changes.light(changed),
            TurnEvent::Ended { receipt: Some(receipt), .. } => {
                let changes = receipt.reads.iter().filter_map(|read| match read {
                    domain::Read::Change(change) if !change.effects.first.is_empty() => Some(change.number),
                    _ => None,
                });
                let changes: Vec<_> = changes.collect();
                if !changes.is_empty() {
                    self.edits.record(Step::Changes(changes));
                }
            }
            _ => {}
        }
        self.turns.try_update(|turns| turns.iter_mut().find(|turn| turn.id == id).map(|turn| turn.apply(event)));
    }
}
