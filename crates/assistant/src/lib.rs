//! The chat: what the model is told, the tool loop, and the receipts under its answers.
//!
//! A turn runs as a task of its own and writes to the store as it goes. Browsers only ever read it back from there,
//! so a reload, a second tab and another process all see the same thing. This crate knows nothing of HTTP servers.

mod calls;
mod follow;
mod history;
mod lists;
mod prompt;
mod providers;
mod receipt;
mod record;
mod turn;

use std::sync::Arc;

use chrono::{DateTime, Utc};
use domain::{
    Ask, AssistantMode, Chip, Clock, ConversationId, Error, Limited, Problem, Request, Result, Turn, TurnEvent, TurnId,
    Tz, ViewContext, limits, parse_zone, text,
};
use futures::Stream;
pub use providers::{Model, ModelSettings, Protocol, ToolMode};
use search::Search;
use store::{Actor, Feed, Store, Surface};
use tools::{Approval, ToolContext, screen};

use crate::{prompt::System, record::Opening};

/// Cheap to clone.
#[derive(Clone)]
pub struct Assistant {
    store: Store,
    feed: Feed,
    search: Search,
    model: Option<Arc<Model>>,
    now: Arc<dyn Fn() -> DateTime<Utc> + Send + Sync>,
}

impl Assistant {
    pub fn new(store: Store, feed: Feed, search: Search, model: Option<Model>) -> Self {
        Self { store, feed, search, model: model.map(Arc::new), now: Arc::new(Utc::now) }
    }

    pub fn with_clock(self, now: impl Fn() -> DateTime<Utc> + Send + Sync + 'static) -> Self {
        Self { now: Arc::new(now), ..self }
    }

    pub fn model_name(&self) -> Option<&str> {
        self.model.as_ref().map(|model| model.name())
    }

    /// Has a local model read the system prompt now, so that the first question does not wait for that.
    pub async fn warm_up(self) {
        if let Some(model) = &self.model {
            model.warm_up(&System { may_write: true, ..System::default() }).await;
        }
    }

    /// The sentences that a message sent now would carry.
    pub async fn sentences(&self, actor: &Actor, context: &ViewContext, time_zone: &str) -> Result<Vec<String>> {
        let model = actor.through(Surface::Chat(TurnId::random()));
        Ok(screen::describe(&self.store, &model, context, self.clock(time_zone), time_zone).await?.sentences)
    }

    /// The chips that stand for something hidden from AI.
    pub async fn withheld(&self, actor: &Actor, context: &ViewContext) -> Result<Vec<Chip>> {
        let model = actor.through(Surface::Chat(TurnId::random()));
        Ok(context.withheld_from(&tools::withhold(&self.store, &model, context).await?))
    }

    /// Starts a turn and returns at once. [`Assistant::follow`] has what happens next.
    pub async fn ask(&self, actor: &Actor, ask: Ask) -> Result<()> {
        let (question, context, replaces) = match ask.request {
            Request::Message(message) => (Some(checked_question(&message)?), ask.context, None),
            Request::MyTasks => (None, ask.context, None),
            Request::Retry(earlier) => {
                let opening: Opening = record::decode(&self.store.turn(actor, earlier, 0).await?.opening)?;
                (opening.question, opening.context, Some(earlier))
            }
        };
        let clock = self.clock(&ask.time_zone);
        let mode = self.store.assistant_mode(actor).await?;
        let may_write = actor.may_write && mode != AssistantMode::ReadOnly;
        let actor = &Actor { may_write, ..actor.through(Surface::Chat(ask.turn)) };
        let approval = if mode == AssistantMode::AskAlways { Approval::All } else { Approval::Destructive };
        let system = System { instructions: self.store.instructions(actor).await?, may_write };
        let screen = screen::describe(&self.store, actor, &context, clock, &ask.time_zone).await?;
        let opening = Opening {
            question,
            withheld: context.withheld_from(&screen.context),
            context,
            sentences: screen.sentences.clone(),
            unknown_zone: parse_zone(&ask.time_zone).is_none(),
            speaker: self.model.as_ref().map(|model| model.identity(&system)).unwrap_or_default(),
        };
        let lease =
            self.store.begin_turn(actor, ask.conversation, ask.turn, &record::encode(&opening), replaces).await?;
        if let Some(lease) = lease {
            let tools = ToolContext::new(self.store.clone(), self.search.clone(), actor.clone(), clock);
            let runner = turn::Runner {
                lease,
                tools: ToolContext { screen: Some(screen), approval, ..tools },
                model: self.model.clone(),
                conversation: ask.conversation,
                opening,
                system,
                hints: self.feed.turn(ask.turn),
                busy: Default::default(),
            };
            tokio::spawn(runner.run());
        }
        Ok(())
    }

    /// A turn's events from its beginning, until it ends.
    pub async fn follow(&self, actor: &Actor, turn: TurnId) -> Result<impl Stream<Item = TurnEvent> + Send + use<>> {
        follow::follow(self.store.clone(), actor.clone(), turn, self.feed.turn(turn)).await
    }

    pub async fn conversation(&self, actor: &Actor, id: ConversationId) -> Result<Vec<Turn>> {
        self.store.turns(actor, id).await?.iter().map(follow::replay).collect()
    }

    fn clock(&self, time_zone: &str) -> Clock {
        Clock { now: (self.now)(), zone: parse_zone(time_zone).unwrap_or(Tz::UTC) }
    }
}

fn checked_question(message: &str) -> Result<String> {
    Limited::Text.check(message.chars().count(), limits::MESSAGE)?;
    Some(text::storable(message.trim())).filter(|question| !question.is_empty()).ok_or(Error::Invalid(Problem::Empty))
}
