use domain::{AssistantMode, BoardRef, Chip, Difference, Ending, Event, Read, Request, ViewContext};
use serde_json::json;
use sqlx::PgPool;

use crate::{Chat, provider::Play::*};

const REPLACE: &str = r#"{"id": "Plan", "mode": "replace_all", "text": "One line.", "expected_version": 1}"#;

#[sqlx::test(migrations = false)]
async fn replacing_a_long_note_is_asked_first_and_can_be_undone(pool: PgPool) {
    let script = [Call("edit_note_text", REPLACE), Say("Left alone."), Call("edit_note_text", REPLACE), Say("Done.")];
    let chat = Chat::new(pool, script).await;
    let (store, me) = (&chat.it.store, &chat.it.actor);
    let long: String = (1..=400).map(|line| format!("Step {line}\n")).collect();
    let note = chat.it.note("Plan", &long, &[]).await;
    let body = async || store.note(me, note).await.unwrap().body;

    let (id, proposal) = chat.until_asked("Go ahead").await;
    assert!(matches!(&proposal.differences[0], Difference::Removed(text) if text.contains("Step 400")));
    assert_eq!(store.decide(&chat.it.stranger().await, id, 0, true).await, Err(domain::Error::NotFound));
    store.decide(me, id, 0, false).await.unwrap();
    assert_eq!((chat.finish(id).await.steps[0].succeeded, body().await), (Some(false), long.clone()));
    assert!(chat.provider.last_message(1).contains("did not approve"));

    let (id, _) = chat.until_asked("Go ahead").await;
    assert_eq!(body().await, long);
    store.decide(me, id, 0, true).await.unwrap();
    let receipt = chat.finish(id).await.receipt.unwrap();
    let [Read::Change(change)] = &receipt.reads[..] else { panic!("{receipt:?}") };
    assert_eq!((body().await.as_str(), change.effects.first[0].name.as_str()), ("One line.", "Plan"));
    store.undo(me, &[change.number]).await.unwrap();
    assert_eq!(body().await, long);
}

#[sqlx::test(migrations = false)]
async fn nothing_is_written_after_stop_and_the_next_turn_is_accepted(pool: PgPool) {
    let call = |id, name, arguments: serde_json::Value| json!({ "id": id, "function": { "name": name, "arguments": arguments.to_string() } });
    let calls = [
        call("a", "move_cards", json!({ "ids": "Fix login bug", "column": "Done" })),
        call("b", "trash_notes", json!({ "ids": "Review PR 42" })),
        call("c", "move_cards", json!({ "ids": "Write release notes", "column": "Done" })),
    ];
    let chat = Chat::new(pool, [Delta(json!({ "tool_calls": calls })), Say("Fine.")]).await;
    let (id, _) = chat.until_asked("Go ahead").await;
    chat.it.store.stop_turn(&chat.it.actor, id).await.unwrap();
    // Even an approval that crosses with Stop writes nothing.
    _ = chat.it.store.decide(&chat.it.actor, id, 1, true).await;
    let turn = chat.finish(id).await;
    let outcomes: Vec<_> = turn.steps.iter().map(|step| step.succeeded).collect();
    assert_eq!((turn.ending, outcomes), (Some(Ending::Stopped), vec![Some(true), Some(false), Some(false)]));
    assert_eq!(chat.ask("Again").await.ending, Some(Ending::Answered));
    assert_eq!(chat.it.titles(BoardRef::Workspace, "To Do").await, ["Write release notes"]);
    assert_eq!(chat.it.titles(BoardRef::Workspace, "In Progress").await, ["Review PR 42"]);
}

#[sqlx::test(migrations = false)]
async fn a_read_may_be_repeated_after_a_write_but_the_write_may_not(pool: PgPool) {
    let create = || Call("create_notes", r#"{"notes": [{"title": "New", "column": "To Do"}]}"#);
    let chat = Chat::new(pool, [Call("get_board", ""), create(), Call("get_board", ""), create(), Say("Done.")]).await;
    chat.ask("Add a card").await;
    assert!(chat.provider.last_message(3).contains("\"pending_total\":4"));
    assert_eq!(chat.it.titles(BoardRef::Workspace, "To Do").await.len(), 3);
}

#[sqlx::test(migrations = false)]
async fn the_prompt_ends_with_the_owners_instructions_and_omits_a_hidden_note(pool: PgPool) {
    let mut chat = Chat::new(pool, [Say("Hello.")]).await;
    let (store, me) = (&chat.it.store, &chat.it.actor);
    store.set_workspace_instructions(me, "Be formal.").await.unwrap();
    store.set_own_instructions(me, "Be brief.").await.unwrap();
    let diary = chat.it.note("Diary", "Private words", &[]).await;
    store.hide_notes(me, &[diary], true).await.unwrap();
    chat.context = ViewContext { note: Some(diary), ..Default::default() };

    assert_eq!(chat.ask("Hi").await.withheld, [Chip::ThisNote]);
    let system = chat.provider.messages(0)[0]["content"].as_str().unwrap().to_owned();
    assert!(
        system.ends_with("Be formal.") && system.find("Be brief.") > system.find(tools::TASK_DEFINITION),
        "{system}"
    );
    let sent = chat.provider.requests()[0].to_string();
    assert!(["Diary", "Private", diary.as_str()].iter().all(|secret| !sent.contains(secret)));
}

#[sqlx::test(migrations = false)]
async fn a_mode_asks_before_any_change_or_allows_none(pool: PgPool) {
    let pin = || Call("update_notes", r#"{"ids": "Review PR 42", "pinned": true}"#);
    let chat = Chat::new(pool, [pin(), Say("I cannot."), pin(), Say("Pinned.")]).await;
    let (store, me) = (&chat.it.store, &chat.it.actor);
    let is_pinned = async || store.notes_titled(me, "Review PR 42").await.unwrap()[0].pinned;

    store.set_assistant_mode(me, AssistantMode::ReadOnly).await.unwrap();
    assert_eq!(chat.ask("Pin it").await.steps[0].succeeded, Some(false));
    assert!(!chat.provider.requests()[0]["tools"].to_string().contains("update_notes"));

    store.set_assistant_mode(me, AssistantMode::AskAlways).await.unwrap();
    let (id, proposal) = chat.until_asked("Go ahead").await;
    assert_eq!((&proposal.effects.first[0].event, is_pinned().await), (&Event::Pinned(true), false));
    store.decide(me, id, 0, true).await.unwrap();
    assert_eq!((chat.finish(id).await.ending, is_pinned().await), (Some(Ending::Answered), true));
}

#[sqlx::test(migrations = false)]
async fn a_write_whose_result_was_never_stored_is_not_made_again_by_retry(pool: PgPool) {
    let create = || Call("create_notes", r#"{"notes": [{"title": "New", "column": "Done"}]}"#);
    let chat = Chat::new(pool, [create(), Say("Done."), create(), Say("Done."), create(), Say("Done.")]).await;
    let mut turn = chat.ask("Add a card").await.id;
    for _ in 0..2 {
        // As a process leaves it that dies right after the write.
        let cut = "with cut as (delete from turn_records where number > 1) update turns set ending = null, lease_until = now() where id = $1";
        sqlx::query(cut).bind(turn).execute(&chat.it.pool).await.unwrap();
        turn = chat.start(Request::Retry(turn)).await;
        assert_eq!(chat.finish(turn).await.steps[0].succeeded, Some(true));
        assert_eq!(chat.it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "New"]);
    }
}

#[sqlx::test(migrations = false)]
async fn an_approval_holds_only_for_what_its_question_listed(pool: PgPool) {
    let chat = Chat::new(pool, [Call("trash_notes", r#"{"ids": "Garage"}"#), Say("Gone.")]).await;
    let (store, me, (note, board)) = (&chat.it.store, &chat.it.actor, chat.it.project("Garage").await);
    let (id, first) = chat.until_asked("Delete the garage").await;
    chat.it.card(board, "To Do", "Added meanwhile").await;
    store.decide(me, id, first.decision_key(0), true).await.unwrap();

    let second = chat.proposal(id, 1).await;
    assert!(second.effects.first.iter().any(|effect| effect.name == "Added meanwhile"));
    assert!(!store.note(me, note).await.unwrap().summary.trashed);
    store.decide(me, id, second.decision_key(0), true).await.unwrap();
    assert_eq!(chat.finish(id).await.steps[0].succeeded, Some(true));
    assert!(store.note(me, note).await.unwrap().summary.trashed);
}

#[sqlx::test(migrations = false)]
async fn the_question_for_a_new_card_names_its_column_and_tags(pool: PgPool) {
    let create = Call("create_notes", r#"{"notes": [{"title": "New", "column": "In Progress", "tags": ["fresh"]}]}"#);
    let chat = Chat::new(pool, [create, Say("Added.")]).await;
    chat.it.store.set_assistant_mode(&chat.it.actor, AssistantMode::AskAlways).await.unwrap();
    let (id, proposal) = chat.until_asked("Add a card").await;
    let events: Vec<_> =
        proposal.effects.first.into_iter().filter(|effect| effect.name == "New").map(|effect| effect.event).collect();
    assert_eq!(events, [Event::Created, Event::Moved(Some("In Progress".into())), Event::Tagged("fresh".into(), true)]);
    chat.it.store.decide(&chat.it.actor, id, 0, true).await.unwrap();
    assert_eq!(chat.finish(id).await.steps[0].succeeded, Some(true));
}
