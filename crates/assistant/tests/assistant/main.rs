mod checks;
mod failures;
mod guided;
mod history;
mod hosted;
mod models;
mod plans;
mod pointing;
mod protocols;
mod provider;
mod screen;
mod turns;
mod writing;

use std::time::Duration;

use domain::{Ask, BoardRef, ConversationId, Proposal, Request, ToolMode, Turn, TurnId, ViewContext, ViewMode};
use futures::StreamExt;
use provider::{Play, Provider};
use sidelong_assistant::{Assistant, Model, ModelSettings, Models, Protocol};
use sqlx::PgPool;
use store::testing::Fixture;

const QUESTION: &str = "what are my tasks today";
const KEY: &str = "key-for-tests";

struct Chat {
    it: Fixture,
    assistant: Assistant,
    provider: Provider,
    settings: ModelSettings,
    conversation: ConversationId,
    context: ViewContext,
    time_zone: &'static str,
}

fn assistant(it: &Fixture, models: Models) -> Assistant {
    Assistant::new(it.store.clone(), it.store.notifications(), Default::default(), models)
}

impl Chat {
    /// Somebody looking at the example board.
    async fn new(pool: PgPool, script: impl IntoIterator<Item = Play>) -> Self {
        let it = Fixture::new(pool).await;
        let (provider, base_url) = Provider::start(script).await;
        let settings = ModelSettings {
            protocol: Protocol::ChatCompletions,
            base_url,
            model: "scripted".into(),
            api_key: Some(KEY.into()),
            tool_mode: ToolMode::Native,
            timeout: Duration::from_secs(60),
        };
        let assistant = assistant(&it, Models::only(it.store.clone(), Some(Model::new(settings.clone()).unwrap())));
        let context =
            ViewContext { mode: Some(ViewMode::Board), board: Some(BoardRef::Workspace), ..Default::default() };
        Self { it, assistant, provider, settings, conversation: ConversationId::random(), context, time_zone: "UTC" }
    }

    /// Carries on as another process would, with other settings.
    fn restart(&mut self, change: impl FnOnce(&mut ModelSettings)) {
        change(&mut self.settings);
        let model = Model::new(self.settings.clone()).unwrap();
        self.assistant = assistant(&self.it, Models::only(self.it.store.clone(), Some(model)));
    }

    async fn start(&self, request: Request) -> TurnId {
        self.try_start(request).await.unwrap()
    }

    async fn try_start(&self, request: Request) -> domain::Result<TurnId> {
        let turn = TurnId::random();
        let ask = Ask {
            turn,
            conversation: self.conversation,
            request,
            context: self.context.clone(),
            time_zone: self.time_zone.into(),
        };
        self.assistant.ask(&self.it.actor, ask).await.map(|()| turn)
    }

    /// Starts a turn and follows it until it asks for approval.
    async fn until_asked(&self, message: &str) -> (TurnId, Proposal) {
        let id = self.start(Request::Message(message.into())).await;
        (id, self.proposal(id, 0).await)
    }

    async fn proposal(&self, id: TurnId, round: usize) -> Proposal {
        let mut events = Box::pin(self.assistant.follow(&self.it.actor, id).await.unwrap());
        let mut turn = Turn::new(id, None, Vec::new());
        loop {
            turn.apply(events.next().await.unwrap_or_else(|| panic!("it never asked: {turn:?}")));
            if let Some(proposal) =
                turn.steps.iter().find_map(|step| step.proposal.clone().filter(|asked| asked.round == round))
            {
                return proposal;
            }
        }
    }

    /// Follows the turn to its end, and checks that the stream and the stored turn agree.
    async fn finish(&self, id: TurnId) -> Turn {
        let events: Vec<_> = self.assistant.follow(&self.it.actor, id).await.unwrap().collect().await;
        let stored = self.assistant.conversation(&self.it.actor, self.conversation).await.unwrap().pop().unwrap();
        let mut streamed = stored.clone();
        events.into_iter().for_each(|event| streamed.apply(event));
        assert_eq!(streamed, stored);
        stored
    }

    async fn ask(&self, question: &str) -> Turn {
        self.finish(self.start(Request::Message(question.into())).await).await
    }
}
