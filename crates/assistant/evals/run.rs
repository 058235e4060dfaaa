//! Puts one case to the assistant, the way a browser does.

use std::time::{Duration, Instant};

use domain::{Ask, BoardRef, ConversationId, Request, Turn, TurnEvent, TurnId, View, ViewContext, ViewMode};
use futures::StreamExt;
use sidelong_assistant::{Assistant, Model, Models, Piece};
use store::testing::Fixture;

use crate::{
    case::{Case, Screen},
    rows::{Rows, rows},
    seed::Workspace,
};

pub struct Bench {
    it: Fixture,
    assistant: Assistant,
}

pub struct Outcome {
    pub turn: Turn,
    pub before: Rows,
    pub after: Rows,
    pub time: Duration,
}

impl Bench {
    pub fn new(it: Fixture, model: Model) -> Self {
        let models = Models::only(it.store.clone(), Some(model));
        Self { assistant: Assistant::new(it.store.clone(), it.store.feed(), Default::default(), models), it }
    }

    pub async fn warm_up(&self, without: Option<Piece>) {
        self.assistant.clone().without(without).warm_up().await;
    }

    /// Whatever the model asks to do is approved, so that a wrong wish shows in the rows.
    pub async fn run(&self, case: &Case, without: Option<Piece>) -> Outcome {
        let (store, now, id) = (&self.it.store, case.now, TurnId::random());
        let actor = &Workspace::named(&case.workspace).seed(&self.it).await;
        let before = rows(store, actor).await;
        let assistant = self.assistant.clone().with_clock(move || now).without(without);
        let ask = Ask {
            turn: id,
            conversation: ConversationId::random(),
            request: Request::Message(case.ask.clone()),
            context: context(&case.screen, &before),
            time_zone: case.zone.clone(),
        };
        let started = Instant::now();
        assistant.ask(actor, ask).await.unwrap();
        let (mut turn, mut events) =
            (Turn::new(id, None, Vec::new()), Box::pin(assistant.follow(actor, id).await.unwrap()));
        while let Some(event) = events.next().await {
            let may_ask = matches!(event, TurnEvent::Began(_) | TurnEvent::Proposed(_));
            turn.apply(event);
            let asking = turn.steps.iter().position(|step| step.proposal.is_some() && step.approved.is_none());
            if let Some(step) = asking.filter(|_| may_ask) {
                store.decide(actor, id, step, true).await.unwrap();
            }
        }
        let (time, after) = (started.elapsed(), rows(store, actor).await);
        store.discard_scratch(actor).await.unwrap();
        Outcome { turn, before, after, time }
    }
}

fn context(screen: &Screen, rows: &Rows) -> ViewContext {
    let id = |title: &String| rows.iter().find(|(_, row)| row.title == *title).expect(title).0.parse().unwrap();
    let view = ViewContext {
        mode: Some(if screen.list { ViewMode::List } else { ViewMode::Board }),
        board: (!screen.list).then(|| BoardRef::of(screen.board.as_ref().map(id))),
        filters: View::from_query(&screen.filters).filters,
        selected: screen.selected.iter().map(id).collect(),
        ..ViewContext::default()
    };
    let panel = screen.note.as_ref().map(|title| ViewContext { note: Some(id(title)), ..ViewContext::default() });
    ViewContext::winner(None, Some(view), panel)
}
