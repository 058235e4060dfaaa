use domain::{Chip, Ending, Failure, Read, Request, TurnEvent};
use futures::StreamExt;
use serde_json::json;
use sidelong_assistant::Models;
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

#[sqlx::test(migrations = false)]
async fn the_receipt_names_the_card_that_the_answer_skipped(pool: PgPool) {
    let chat =
        Chat::new(pool, [Call("get_board", ""), Say("Fix login bug, [Review PR 42](note:aaaaaaaaaa) é 完")]).await;
    let turn = chat.ask(QUESTION).await;
    assert!(chat.provider.messages(0)[0]["content"].as_str().unwrap().contains(tools::TASK_DEFINITION));
    assert!(chat.provider.last_message(1).contains("\"pending_total\":3"));
    assert_eq!((turn.ending, turn.chips), (Some(Ending::Answered), vec![Chip::BoardView]));
    assert_eq!(turn.answer, "<p>Fix login bug, Review PR 42 é 完</p>\n");
    let receipt = turn.receipt.unwrap();
    assert_eq!((receipt.open, receipt.skipped), (true, vec![chat.it.id("Write release notes").await]));
}

#[sqlx::test(migrations = false)]
async fn history_only_grows_until_the_model_changes(pool: PgPool) {
    let call = json!({ "id": "c1", "function": { "name": "get_board", "arguments": "{ }" }, "extra_content": { "z": 1, "a": 2 } });
    let script =
        [Delta(json!({ "reasoning_content": "hm", "tool_calls": [call] })), Say("Three."), Say("Yes."), Say("Hello.")];
    let mut chat = Chat::new(pool, script).await;
    chat.ask(QUESTION).await;
    chat.restart(|_| {});
    assert_eq!(chat.ask("Sure?").await.receipt.unwrap().reads, []);
    let (before, after) = (chat.provider.messages(1), chat.provider.messages(2));
    assert_eq!(json!(after[..before.len()]).to_string(), json!(before).to_string());
    assert_eq!(after[2]["reasoning_content"], "hm");
    assert_eq!(after[2]["tool_calls"][0]["extra_content"].to_string(), r#"{"z":1,"a":2}"#);

    chat.restart(|settings| settings.model = "another".into());
    chat.ask("Hi").await;
    let plain = chat.provider.messages(3);
    assert_eq!((plain.len(), &plain[2]), (6, &json!({ "role": "assistant", "content": "Three." })));
}

#[sqlx::test(migrations = false)]
async fn stop_works_from_another_process_and_the_next_turn_is_accepted(pool: PgPool) {
    let mut chat = Chat::new(pool, [Call("get_board", "{}"), Stall("You have"), Say("Fine.")]).await;
    let id = chat.start(Request::Message(QUESTION.into())).await;
    chat.restart(|_| {});
    let mut events = Box::pin(chat.assistant.follow(&chat.it.actor, id).await.unwrap());
    while events.next().await != Some(TurnEvent::Heartbeat) {}
    chat.it.store.stop_turn(&chat.it.actor, id).await.unwrap();
    let turn = chat.finish(id).await;
    assert_eq!((turn.ending, turn.answer.as_str()), (Some(Ending::Stopped), "<p>You have</p>\n"));
    assert_eq!(chat.ask("Again").await.ending, Some(Ending::Answered));
    assert_eq!(chat.provider.messages(2)[4], json!({ "role": "assistant", "content": "You have" }));
}

#[sqlx::test(migrations = false)]
async fn a_call_that_stop_cuts_off_still_gets_a_result(pool: PgPool) {
    let calls = json!([{ "id": "a", "function": { "name": "get_board" } }, { "id": "b", "function": { "name": "list_notes" } }]);
    let chat = Chat::new(pool, [Delta(json!({ "tool_calls": calls })), Say("Fine.")]).await;
    // Tools read the values, and so wait here.
    let mut blocker = chat.it.pool.begin().await.unwrap();
    sqlx::query("lock table property_values").execute(&mut *blocker).await.unwrap();
    let id = chat.start(Request::Message(QUESTION.into())).await;
    let mut events = Box::pin(chat.assistant.follow(&chat.it.actor, id).await.unwrap());
    while events.next().await != Some(TurnEvent::Heartbeat) {}
    chat.it.store.stop_turn(&chat.it.actor, id).await.unwrap();
    let turn = chat.finish(id).await;
    blocker.rollback().await.unwrap();
    assert_eq!(turn.steps.iter().map(|step| step.succeeded).collect::<Vec<_>>(), [Some(false), Some(false)]);
    assert_eq!(chat.ask("Again").await.ending, Some(Ending::Answered));
}

#[sqlx::test(migrations = false)]
async fn mistakes_go_back_to_the_model_and_a_loop_is_ended(pool: PgPool) {
    let same = || Call("get_board", "{}");
    let chat =
        Chat::new(pool, [Call("get_board", "{oops"), Call("list_notes", r#"{"tags":"x"}"#), same(), same(), same()])
            .await;
    let turn = chat.ask(QUESTION).await;
    assert!(chat.provider.last_message(1).contains("not valid JSON"));
    assert!(chat.provider.last_message(2).contains("There is no tag"));
    assert!(chat.provider.last_message(4).contains("already made exactly this call"));
    assert_eq!(turn.ending, Some(Ending::Failed(Failure::Looping)));
    assert!(turn.steps.iter().all(|step| step.succeeded.is_some()) && turn.receipt.unwrap().open);
}

#[sqlx::test(migrations = false)]
async fn my_tasks_draws_the_receipt_with_no_model(pool: PgPool) {
    let mut chat = Chat::new(pool, []).await;
    chat.assistant = crate::assistant(&chat.it, Models::only(chat.it.store.clone(), None));
    chat.context.filters.search = "login".into();
    let receipt = chat.finish(chat.start(Request::MyTasks).await).await.receipt.unwrap();
    let [Read::Board(board)] = &receipt.reads[..] else { panic!("{receipt:?}") };
    assert_eq!((receipt.open, receipt.skipped.len(), board.columns[0].total, board.hidden_by_filters), (true, 0, 1, 3));
    assert_eq!(chat.ask(QUESTION).await.ending, Some(Ending::Failed(Failure::NoModel)));
}
