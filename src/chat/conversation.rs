//! The conversation on screen: sending, stopping, and changing to another.

use std::mem::take;

use domain::{Ask, AssistantMode, Chip, ConversationId, Ending, Error, Mention, Request, Turn, TurnId, ViewContext};
use gloo_timers::future::TimeoutFuture;
use leptos::{
    prelude::*,
    server_fn::codec::{ByteStream, Json, Streaming},
    task::spawn_local,
};
use serde::{Deserialize, Serialize};

use super::{
    Lit,
    current::{self, Current},
    following::RECONNECT_MILLIS,
    mentions,
};
use crate::{browser, fault::Fault, live::Live, side_panel::Drafts, view_context::Screen};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    id: Option<ConversationId>,
    turns: Vec<Turn>,
    pub has_model: bool,
    pub mode: AssistantMode,
    /// For an admin: why the local model did not start.
    #[serde(default)]
    pub local_problem: Option<String>,
}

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
    pub(super) visit: StoredValue<u32>,
    pub(super) lit: Lit,
    pub(super) live: Live,
    drafts: Drafts,
}

impl Conversation {
    pub fn new(stored: Stored) -> Self {
        let Screen { winner: screen, passage, .. } = Screen::get();
        let (turns, removed, mentions) = (RwSignal::new(stored.turns), RwSignal::new(Vec::new()), RwSignal::default());
        let typed = browser::kept_text("message".to_owned());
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
            lit: Lit::get(),
            live: Live::get(),
            drafts: Drafts::get(),
        };
        // A chip was removed from one screen. Another screen starts whole.
        let place = Memo::new(move |_| screen.with(|screen| (screen.mode, screen.board, screen.trash, screen.note)));
        Effect::watch(move || place.get(), move |_, _, _| removed.set(Vec::new()), false);
        Effect::new(move || conversation.pick_up());
        conversation
    }

    pub fn start_afresh(self) {
        self.stop();
        self.show(None, Vec::new());
        drop(self.live.write(|_| switch_conversation(None)));
    }

    /// A turn that is running in the one that is left carries on. False if the server refused.
    pub async fn switch_to(self, id: ConversationId) -> bool {
        self.live.write(move |_| switch_conversation(Some(id))).await.map(|turns| self.show(Some(id), turns)).is_some()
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
                Err(fault) => {
                    self.live.report(&fault);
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

    /// A turn that fails gives back those that it replaced.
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
}

/// Removes that turn and those after it, and returns its question and chips.
fn take_back(turns: &mut Vec<Turn>, id: TurnId) -> (Option<String>, Vec<Chip>) {
    let place = turns.iter().position(|turn| turn.id == id).unwrap_or(turns.len());
    turns.drain(place..).next().map(|turn| (turn.question, turn.chips)).unwrap_or_default()
}

#[server(input = Json)]
pub async fn load_conversation() -> Result<Stored, Fault> {
    let ((store, actor), assistant) = (crate::server::signed_in()?, crate::server::assistant());
    let id = store.open_conversation(&actor).await?;
    let turns = match id {
        Some(id) => assistant.conversation(&actor, id).await?,
        None => Vec::new(),
    };
    let has_model = assistant.models().name().await?.is_some();
    let local_problem = match assistant.models().local_problem() {
        Some(problem) if store.must_be_admin(&actor).await.is_ok() => Some(problem.to_owned()),
        _ => None,
    };
    Ok(Stored { id, turns, has_model, mode: store.assistant_mode(&actor).await?, local_problem })
}

#[server(input = Json)]
async fn switch_conversation(to: Option<ConversationId>) -> Result<Vec<Turn>, Fault> {
    let ((store, actor), assistant) = (crate::server::signed_in()?, crate::server::assistant());
    store.switch_conversation(&actor, to).await?;
    let Some(id) = to else { return Ok(Vec::new()) };
    Ok(assistant.conversation(&actor, id).await?)
}

/// Starts the tool loop and streams the turn. The turn carries on if the stream is dropped.
#[server(name = AskAssistant, input = Json, output = Streaming)]
async fn ask(request: Ask) -> Result<ByteStream<Fault>, Fault> {
    let ((_, actor), turn) = (crate::server::signed_in()?, request.turn);
    crate::server::assistant().ask(&actor, request).await?;
    super::following::follow_turn(turn).await
}

#[server(input = Json)]
async fn stop_turn(turn: TurnId) -> Result<(), Fault> {
    let (store, actor) = crate::server::signed_in()?;
    Ok(store.stop_turn(&actor, turn).await?)
}

#[server(input = Json)]
async fn read_ahead(context: ViewContext, time_zone: String) -> Result<(), Fault> {
    let (_, actor) = crate::server::signed_in()?;
    Ok(crate::server::assistant().read_ahead(&actor, &context, &time_zone).await?)
}

#[server(input = Json)]
async fn describe_screen(context: ViewContext, time_zone: String) -> Result<Vec<String>, Fault> {
    let (_, actor) = crate::server::signed_in()?;
    Ok(crate::server::assistant().sentences(&actor, &context, &time_zone).await?)
}
