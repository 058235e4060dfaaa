use domain::{Amount, Ask, ConversationId, Ending, Failure, Measure, Month, Plan, PlanId, Request, TurnEvent, TurnId};
use futures::{StreamExt, future::join_all};
use serde_json::json;
use sqlx::PgPool;

use crate::{
    Chat, QUESTION,
    provider::{Play, Play::*},
};

impl Chat {
    async fn limit(&self, messages: Option<i64>, tokens: Option<i64>, steps: Option<i64>) {
        let (store, me) = (&self.it.store, &self.it.actor);
        let plan = Plan { id: PlanId::random(), name: "Small".into(), messages, tokens, steps };
        store.save_plan(me, &plan).await.unwrap();
        store.assign_plan(me, me.workspace, Some(plan.id)).await.unwrap();
    }

    async fn used(&self) -> Amount {
        self.it.store.usage(&self.it.actor, self.assistant.month()).await.unwrap().used
    }

    /// Each in a conversation of its own. Returns how many were answered, and checks why the others were not.
    async fn ask_at_once(&self, count: usize, measure: Measure) -> usize {
        let ask = async |_| {
            let (turn, conversation, request) =
                (TurnId::random(), ConversationId::random(), Request::Message("Hi".into()));
            let ask = Ask { turn, conversation, request, context: self.context.clone(), time_zone: "UTC".into() };
            self.assistant.ask(&self.it.actor, ask).await.unwrap();
            self.assistant.follow(&self.it.actor, turn).await.unwrap().collect::<Vec<TurnEvent>>().await;
            self.assistant.conversation(&self.it.actor, conversation).await.unwrap().remove(0).ending.unwrap()
        };
        let spent = Ending::Failed(Failure::PlanSpent { measure, resets: self.assistant.month().end() });
        let endings = join_all((0..count).map(ask)).await;
        assert!(endings.iter().all(|ending| [&spent, &Ending::Answered].contains(&ending)), "{endings:?}");
        endings.iter().filter(|ending| **ending == Ending::Answered).count()
    }
}

fn costing(tokens: i64) -> Play {
    let choices = json!([{ "delta": { "content": "Hello." }, "finish_reason": "stop" }]);
    Events(vec![
        json!({ "type": "chunk", "choices": choices, "usage": { "prompt_tokens": tokens - 2, "completion_tokens": 2 } }),
    ])
}

#[sqlx::test(migrations = false)]
async fn parallel_turns_get_exactly_the_messages_that_are_left(pool: PgPool) {
    let mut chat = Chat::new(pool, (0..6).map(|_| costing(4_000))).await;
    chat.limit(Some(5), None, None).await;
    assert_eq!(chat.ask_at_once(30, Measure::Messages).await, 5);
    assert_eq!((chat.provider.requests().len(), chat.used().await), (5, Amount { messages: 5, tokens: 20_000 }));
    assert_eq!(chat.finish(chat.start(Request::MyTasks).await).await.ending, Some(Ending::Answered));

    let next_month = Month::of(chrono::Utc::now()).end();
    chat.assistant = chat.assistant.clone().with_clock(move || next_month);
    assert_eq!(chat.ask("Hi").await.ending, Some(Ending::Answered));
    assert_eq!(chat.used().await, Amount { messages: 1, tokens: 4_000 });
}

#[sqlx::test(migrations = false)]
async fn parallel_turns_stay_within_the_tokens(pool: PgPool) {
    let chat = Chat::new(pool, (0..30).map(|_| costing(4_500))).await;
    chat.limit(None, Some(30_000), None).await;
    let answered = chat.ask_at_once(30, Measure::Tokens).await as i64;
    assert!((3..=6).contains(&answered), "{answered}");
    assert_eq!(chat.used().await, Amount { messages: answered, tokens: answered * 4_500 });
}

#[sqlx::test(migrations = false)]
async fn a_turn_ends_at_its_last_step_and_a_refused_request_costs_nothing(pool: PgPool) {
    let pin = Call("update_notes", r#"{"ids": "Review PR 42", "pinned": true}"#);
    let chat = Chat::new(pool, [Raw(401, ""), Call("get_board", ""), pin]).await;
    chat.limit(Some(1), None, Some(1)).await;
    chat.ask(QUESTION).await;
    assert_eq!(chat.used().await, Amount::default());
    assert_eq!(chat.ask(QUESTION).await.ending, Some(Ending::Failed(Failure::TooManySteps(1))));
    assert!(!chat.it.store.notes_titled(&chat.it.actor, "Review PR 42").await.unwrap()[0].pinned);
}

#[sqlx::test(migrations = false)]
async fn only_an_admin_manages_plans(pool: PgPool) {
    let chat = Chat::new(pool, []).await;
    chat.limit(Some(0), None, None).await;
    let (store, me, other, month) = (&chat.it.store, &chat.it.actor, &chat.it.stranger().await, chat.assistant.month());
    let plan = store.plans(me).await.unwrap().remove(0);
    let refusals = [
        store.save_plan(other, &plan).await,
        store.delete_plan(other, plan.id).await,
        store.assign_plan(other, me.workspace, None).await,
        store.all_usage(other, month).await.map(drop),
    ];
    assert!(refusals.iter().all(|refusal| *refusal == Err(domain::Error::Forbidden)), "{refusals:?}");
    assert_eq!(
        store.save_plan(me, &Plan { tokens: Some(-1), ..plan.clone() }).await,
        Err(domain::Problem::BadLimit.into())
    );
    assert_eq!(
        store.save_plan(me, &Plan { id: PlanId::random(), name: "SMALL".into(), ..plan.clone() }).await,
        Err(domain::Problem::NameTaken("SMALL".into()).into())
    );
    assert_eq!(store.usage(other, month).await.unwrap().plan, None);
    store.delete_plan(me, plan.id).await.unwrap();
    assert_eq!(store.usage(me, month).await.unwrap().plan, None);
}
