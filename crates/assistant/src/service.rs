//! What the app asks of the assistant: starting a turn, following it, and reading a conversation.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use domain::{
    Ask, AssistantMode, Chip, Clock, ConversationId, Error, Month, NoteId, PromptPart, Result, ShownCard, ToolMode,
    Turn, TurnEvent, TurnId, Tz, ViewContext, limits, parse_zone,
};
use futures::Stream;
use search::Search;
use store::{Actor, NewTurn, Notifications, Store, Surface};
use tokio::sync::{Mutex, Semaphore};
use tools::{Approval, ToolContext, screen};
use tracing::Instrument;

use crate::{
    conversation::{follow, record},
    fields,
    prompt::{Piece, System},
    provider::Prompt,
    setup::Models,
    strategy,
    strategy::guided,
    turn,
    turn::Quota,
};

/// Cheap to clone.
#[derive(Clone)]
pub struct Assistant {
    pub(crate) store: Store,
    pub(crate) notifications: Notifications,
    pub(crate) search: Search,
    pub(crate) models: Arc<Models>,
    pub(crate) now: Arc<dyn Fn() -> DateTime<Utc> + Send + Sync>,
    pub(crate) without: Option<Piece>,
    /// Each running turn holds one.
    pub(crate) places: Arc<Semaphore>,
    /// Held while the model reads ahead.
    pub(crate) reading_ahead: Arc<Mutex<()>>,
}

impl Assistant {
    pub fn new(store: Store, notifications: Notifications, search: Search, models: Models) -> Self {
        Self {
            store,
            notifications,
            search,
            models: Arc::new(models),
            now: Arc::new(Utc::now),
            without: None,
            places: Arc::new(Semaphore::new(limits::TURNS_AT_ONCE)),
            reading_ahead: Arc::default(),
        }
    }

    pub fn with_clock(self, now: impl Fn() -> DateTime<Utc> + Send + Sync + 'static) -> Self {
        Self { now: Arc::new(now), ..self }
    }

    /// For evals, which measure what each piece is worth.
    pub fn without(self, piece: Option<Piece>) -> Self {
        Self { without: piece, ..self }
    }

    pub fn models(&self) -> &Models {
        &self.models
    }

    pub fn month(&self) -> Month {
        Month::of((self.now)())
    }

    pub fn running_turns(&self) -> usize {
        turn::running(&self.places)
    }

    /// Refuses new turns, and waits for those that are running.
    pub async fn drain(&self) {
        self.places.close();
        while self.running_turns() > 0 {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Has a local model read the system prompt now, so that the first question does not wait for that.
    pub async fn warm_up(self) {
        self.models.settle().await;
        if let Ok(Ok(model)) = self.models.current().await
            && model.tool_mode() == ToolMode::Guided
        {
            let _alone = self.reading_ahead.lock().await;
            guided::read_ahead(&model, &System { without: self.without, ..System::default() }, &[]).await;
        }
    }

    /// Has a guided model on this machine read the screen's sentences while the message is still being typed.
    pub async fn read_ahead(&self, actor: &Actor, context: &ViewContext, time_zone: &str) -> Result<()> {
        if let Ok(model) = self.models.current().await?
            && model.tool_mode() == ToolMode::Guided
            && model.is_on_this_machine()
            && self.running_turns() == 0
            && let Ok(_alone) = self.reading_ahead.try_lock()
        {
            let screen = self.describe(actor, context, time_zone).await?;
            guided::read_ahead(&model, &System { without: self.without, ..System::default() }, &screen.outline).await;
        }
        Ok(())
    }

    /// The cards that answers have listed, as they are now.
    pub async fn cards(&self, actor: &Actor, ids: &[NoteId]) -> Result<Vec<ShownCard>> {
        let (notes, properties) = tokio::try_join!(self.store.summaries(actor, ids), self.store.properties(actor))?;
        let due = fields::due(&properties, &notes).map(|property| property.name.as_str());
        Ok(notes.iter().map(|note| ShownCard::of(note, due)).collect())
    }

    /// The sentences that a message sent now would carry.
    pub async fn sentences(&self, actor: &Actor, context: &ViewContext, time_zone: &str) -> Result<Vec<String>> {
        Ok(self.describe(actor, context, time_zone).await?.sentences)
    }

    /// The chips that stand for something hidden from AI.
    pub async fn withheld(&self, actor: &Actor, context: &ViewContext) -> Result<Vec<Chip>> {
        Ok(context.withheld_from(&self.describe(actor, context, "UTC").await?.context))
    }

    /// Starts a turn and returns at once. [`Assistant::follow`] has what happens next.
    pub async fn ask(&self, actor: &Actor, ask: Ask) -> Result<()> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| Error::Unavailable)?;
        let (store, clock) = (&self.store, self.clock(&ask.time_zone));
        let (month, chat) = (Month::of(clock.now), &actor.through(Surface::Chat(ask.turn)));
        let describe = async |context: ViewContext| self.describe(actor, &context, &ask.time_zone).await;
        let (mode, instructions, model, usage, (mut opening, screen)) = tokio::try_join!(
            store.assistant_mode(actor),
            store.instructions(actor),
            self.models.current(),
            store.usage(actor, month),
            turn::open(store, chat, &ask, describe),
        )?;
        let may_write = actor.may_write && mode != AssistantMode::ReadOnly;
        let actor = &Actor { may_write, ..chat.clone() };
        let approval = if mode == AssistantMode::AskAlways { Approval::All } else { Approval::Destructive };
        let system = System { instructions, may_write, without: self.without };
        let prompt = Prompt { system: &system.text(), tools: &system.tools(), messages: &[] };
        opening.speaker = model.as_ref().map(|model| model.identity(prompt)).unwrap_or_default();
        let turn = NewTurn {
            id: ask.turn,
            conversation: ask.conversation,
            opening: &record::encode(&opening),
            question: opening.question.as_deref().unwrap_or_default(),
            replaces: turn::replaced(&ask.request),
        };
        if let Some(lease) = store.begin_turn(actor, turn).await? {
            let tools = ToolContext::new(store.clone(), self.search.clone(), actor.clone(), clock);
            let runner = turn::Runner {
                lease,
                tools: ToolContext { screen: Some(screen), approval, ..tools },
                model,
                conversation: ask.conversation,
                opening,
                system,
                quota: Quota::new(month, usage.plan),
                usage: Default::default(),
                steps: Default::default(),
                hints: self.notifications.turn(ask.turn),
                busy: Default::default(),
                place,
            };
            tokio::spawn(async move { runner.run(strategy::answer(&runner)).await }.in_current_span());
        }
        Ok(())
    }

    /// A turn's events from its beginning, until it ends.
    pub async fn follow(&self, actor: &Actor, turn: TurnId) -> Result<impl Stream<Item = TurnEvent> + Send + use<>> {
        follow::follow(self.store.clone(), actor.clone(), turn, self.notifications.turn(turn)).await
    }

    pub async fn conversation(&self, actor: &Actor, id: ConversationId) -> Result<Vec<Turn>> {
        self.store.turns(actor, id).await?.iter().map(follow::replay).collect()
    }

    /// The last request of a turn, which holds all that the earlier ones did. Empty if none was sent or kept.
    pub async fn prompt(&self, actor: &Actor, turn: TurnId) -> Result<Vec<PromptPart>> {
        self.store.prompt(actor, turn).await?.iter().map(|part| record::decode(part)).collect()
    }

    async fn describe(&self, actor: &Actor, context: &ViewContext, time_zone: &str) -> Result<screen::Screen> {
        let model = actor.through(Surface::Chat(TurnId::random()));
        let context = if self.without == Some(Piece::Screen) { &ViewContext::default() } else { context };
        screen::describe(&self.store, &model, context, self.clock(time_zone), time_zone).await
    }

    fn clock(&self, time_zone: &str) -> Clock {
        Clock { now: (self.now)(), zone: parse_zone(time_zone).unwrap_or(Tz::UTC) }
    }
}
