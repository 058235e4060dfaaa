//! Puts one case to the assistant, the way a browser does.

use std::time::{Duration, Instant};

use domain::{
    Ask, BoardRef, Choice, ConversationId, MeaningState, Read, Request, Statement, Turn, TurnEvent, TurnId, View,
    ViewContext, ViewMode,
};
use futures::StreamExt;
use search::Search;
use sidelong_assistant::{Assistant, Model, Models, Piece};
use store::{Actor, testing::Fixture};

use crate::{
    case::{Case, Screen},
    rows::{self, Rows, rows},
    seed::Workspace,
};

pub struct Bench {
    it: Fixture,
    search: Search,
    assistant: Assistant,
    /// The last case's workspace, as it was seeded.
    seeded: Option<(String, Actor, Rows)>,
}

pub struct Outcome {
    pub turn: Turn,
    /// The turn after the case's button was pressed, if that was offered.
    pub chosen: Option<Turn>,
    pub before: Rows,
    pub after: Rows,
    /// From sending the message to the end of its turn.
    pub time: Duration,
}

impl Bench {
    pub fn new(it: Fixture, model: Model, search: Search) -> Self {
        tokio::spawn(search.clone().work(it.store.clone()));
        let models = Models::only(it.store.clone(), Some(model));
        Self {
            assistant: Assistant::new(it.store.clone(), it.store.notifications(), search.clone(), models),
            search,
            it,
            seeded: None,
        }
    }

    pub async fn warm_up(&self, without: Option<Piece>) {
        self.assistant.clone().without(without).warm_up().await;
    }

    /// Whatever the model asks to do is approved, so that a wrong wish shows in the rows.
    pub async fn run(&mut self, case: &Case, without: Option<Piece>) -> Outcome {
        let (actor, before) = self.workspace(&case.workspace).await;
        let now = case.now.unwrap_or_else(|| "2026-03-10T12:00:00Z".parse().unwrap());
        let assistant = self.assistant.clone().with_clock(move || now).without(without);
        let (conversation, context, mut changes) =
            (ConversationId::random(), context(&case.screen, &before), Vec::new());
        let mut send = async |request| {
            let ask = Ask {
                turn: TurnId::random(),
                conversation,
                request,
                context: context.clone(),
                time_zone: "Europe/Lisbon".into(),
            };
            let turn = self.converse(&assistant, &actor, ask).await;
            let reads = turn.receipt.iter().flat_map(|receipt| &receipt.reads);
            changes.extend(
                reads.filter_map(|read| if let Read::Change(change) = read { Some(change.number) } else { None }),
            );
            turn
        };
        for message in &case.before {
            send(Request::Message(message.clone())).await;
        }
        let started = Instant::now();
        let turn = send(Request::Message(case.ask.clone())).await;
        let time = started.elapsed();
        let chosen = match case.choose.as_ref().and_then(|name| button(&turn, &rows::select(&before, name))) {
            Some(choice) => Some(send(Request::Choose { turn: turn.id, choice, label: "That one".into() }).await),
            None => None,
        };
        let after = rows::with_trashed(&before, rows(&self.it.store, &actor).await);
        if !changes.is_empty() {
            self.take_back(&case.workspace, &actor, &changes, &before).await;
        }
        Outcome { turn, chosen, before, after, time }
    }

    async fn converse(&self, assistant: &Assistant, actor: &Actor, ask: Ask) -> Turn {
        let id = ask.turn;
        assistant.ask(actor, ask).await.unwrap();
        let (mut turn, mut events) =
            (Turn::new(id, None, Vec::new()), Box::pin(assistant.follow(actor, id).await.unwrap()));
        while let Some(event) = events.next().await {
            let may_ask = matches!(event, TurnEvent::Began(_) | TurnEvent::Proposed(_));
            turn.apply(event);
            let mut asking = turn.steps.iter().enumerate().filter(|(_, step)| may_ask && step.approved.is_none());
            if let Some(key) = asking.find_map(|(place, step)| Some(step.proposal.as_ref()?.decision_key(place))) {
                self.it.store.decide(actor, id, key, true).await.unwrap();
            }
        }
        turn
    }

    /// Once all its notes can be found by meaning.
    pub async fn workspace(&mut self, name: &str) -> (Actor, Rows) {
        let (actor, rows) = match self.seeded.take().filter(|(seeded, ..)| seeded == name) {
            Some((_, actor, rows)) => (actor, rows),
            None => {
                let actor = Workspace::named(name).seed(&self.it).await;
                let rows = rows(&self.it.store, &actor).await;
                (actor, rows)
            }
        };
        loop {
            let status = self.search.meaning_status(&self.it.store, &actor).await.unwrap();
            match status.state {
                MeaningState::Off | MeaningState::Failing(_) => break,
                MeaningState::Ready(_) if status.unindexed == 0 => break,
                _ => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
        self.seeded = Some((name.to_owned(), actor.clone(), rows.clone()));
        (actor, rows)
    }

    /// Far quicker than seeding 1,000 cards again. If it does not give the same rows, the next case seeds anew.
    async fn take_back(&mut self, name: &str, actor: &Actor, changes: &[i64], seeded: &Rows) {
        self.it.store.undo(actor, changes).await.unwrap();
        self.it.store.empty_trash(actor).await.unwrap();
        Workspace::named(name).backdate(&self.it, actor).await;
        if rows(&self.it.store, actor).await != *seeded {
            self.seeded = None;
        }
    }
}

fn button(turn: &Turn, ids: &[&String]) -> Option<usize> {
    let Some(Statement::Question(question)) = turn.statements.last() else { return None };
    question
        .choices
        .iter()
        .position(|choice| matches!(choice, Choice::Card(card) if ids.contains(&&card.id.to_string())))
}

fn context(screen: &Screen, rows: &Rows) -> ViewContext {
    let id = |title: &String| rows::select(rows, title).first().expect(title).parse().unwrap();
    let View { mut filters, table, group, .. } = View::from_query(&screen.filters);
    filters.conditions.extend(screen.under.as_ref().map(id).map(domain::Condition::Under));
    let view = ViewContext {
        mode: Some(if screen.list { ViewMode::List } else { ViewMode::Board }),
        board: (!screen.list).then(|| BoardRef::of(screen.board.as_ref().map(id))),
        filters,
        table,
        group: group.map(|field| field.parameter()),
        selected: screen.selected.iter().map(id).collect(),
        ..ViewContext::default()
    };
    let panel = screen.note.as_ref().map(|title| ViewContext { note: Some(id(title)), ..ViewContext::default() });
    ViewContext::winner(None, Some(view), panel)
}
