use domain::{BoardRef, ConversationId, Ending, Error, Failure, Read, Request};
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

const OVERFLOW: &str = r#"{"error": {"code": "context_length_exceeded"}}"#;

#[sqlx::test(migrations = false)]
async fn a_retry_after_a_cut_stream_does_not_repeat_the_write(pool: PgPool) {
    let create = || Call("create_notes", r#"{"notes": [{"title": "New", "column": "Done"}]}"#);
    let cut = Raw(200, "data: {\"choices\": [{\"delta\": {\"content\": \"Add\"}}]}\n\n");
    let chat = Chat::new(pool, [create(), cut, create(), Say("Added."), create(), Say("Added anew.")]).await;
    let done = async || chat.it.titles(BoardRef::Workspace, "Done").await;
    let failed = chat.ask("Add a card").await;
    assert_eq!(failed.ending, Some(Ending::Failed(Failure::Cut)));

    let retried = chat.finish(chat.start(Request::Retry(failed.id)).await).await;
    assert!(chat.provider.last_message(2).contains("must not be made again"));
    assert_eq!(done().await, ["Plan Q4 roadmap", "New"]);
    let [Read::Change(change)] = &retried.receipt.as_ref().unwrap().reads[..] else { panic!("{retried:?}") };

    chat.it.store.undo(&chat.it.actor, &[change.number]).await.unwrap();
    chat.finish(chat.start(Request::Retry(retried.id)).await).await;
    assert_eq!(done().await, ["Plan Q4 roadmap", "New"]);
}

#[sqlx::test(migrations = false)]
async fn an_edit_replaces_its_turn_and_those_after_it(pool: PgPool) {
    let chat = Chat::new(pool, ["One.", "Two.", "Three.", "Deux."].map(Say)).await;
    let (_, second, _) = (chat.ask("First").await, chat.ask("Second").await, chat.ask("Third").await);
    chat.finish(chat.start(Request::Edit(second.id, "Deuxième".into())).await).await;
    let turns = chat.assistant.conversation(&chat.it.actor, chat.conversation).await.unwrap();
    assert_eq!(turns.iter().map(|turn| turn.markdown.as_str()).collect::<Vec<_>>(), ["One.", "Deux."]);
    assert!(chat.provider.messages(3).len() == 4 && chat.provider.last_message(3).ends_with("Deuxième"));
}

#[sqlx::test(migrations = false)]
async fn a_conversation_that_overflows_carries_on_from_a_summary(pool: PgPool) {
    let script = [Say("Noted."), Raw(400, OVERFLOW), Say("The cat is Tofu."), Say("Tofu."), Say("Welcome.")];
    let chat = Chat::new(pool, script).await;
    chat.ask("My cat is called Tofu").await;
    let turn = chat.ask("Its name?").await;
    assert_eq!((turn.ending, turn.summarised, turn.markdown.as_str()), (Some(Ending::Answered), true, "Tofu."));
    assert!(chat.provider.last_message(2).contains("My cat is called Tofu"));
    let carried_on = chat.provider.last_message(3);
    assert!(carried_on.contains("The cat is Tofu.") && carried_on.ends_with("Its name?"), "{carried_on}");

    chat.ask("Thanks").await;
    assert!(chat.provider.messages(4).len() == 4 && chat.provider.messages(4).starts_with(&chat.provider.messages(3)));
    assert_eq!(chat.assistant.conversation(&chat.it.actor, chat.conversation).await.unwrap().len(), 3);
}

#[sqlx::test(migrations = false)]
async fn the_prompt_that_is_shown_is_the_one_that_was_sent(pool: PgPool) {
    let chat = Chat::new(pool, [Call("get_board", ""), Say("Three.")]).await;
    let turn = chat.ask(QUESTION).await;
    let parts = chat.assistant.prompt(&chat.it.actor, turn.id).await.unwrap();
    let labels: Vec<_> = parts.iter().map(|part| part.label.as_str()).collect();
    assert_eq!(labels, ["tools", "system", "user", "assistant", "tool", "settings"]);
    let sent = chat.provider.messages(1);
    assert!(sent[0]["content"] == parts[1].text && sent[1]["content"] == parts[2].text);
    assert!(!format!("{parts:?}").contains(crate::KEY));
    assert_eq!(chat.assistant.prompt(&chat.it.stranger().await, turn.id).await, Err(Error::NotFound));
}

#[sqlx::test(migrations = false)]
async fn the_history_is_searched_renamed_and_deleted_by_its_author_alone(pool: PgPool) {
    let mut chat = Chat::new(pool, [Say("Un café crème."), Say("100% sure.")]).await;
    let first = chat.conversation;
    chat.ask("What did I order?").await;
    chat.conversation = ConversationId::random();
    chat.ask("Really?").await;
    let (store, me, other) = (&chat.it.store, &chat.it.actor, &chat.it.stranger().await);
    let found = async |words| -> Vec<_> {
        store.conversations(me, words).await.unwrap().into_iter().map(|link| link.title).collect()
    };
    assert_eq!(found("").await, ["Really?", "What did I order?"]);
    assert_eq!(found("CREME order").await, ["What did I order?"]);
    assert_eq!(found("%").await, ["Really?"]);

    assert_eq!(store.conversations(other, "").await.unwrap(), []);
    assert_eq!(store.rename_conversation(other, first, "Mine").await, Err(Error::NotFound));
    assert_eq!(store.switch_conversation(other, Some(first)).await, Err(Error::NotFound));
    store.delete_conversation(other, first).await.unwrap();

    store.rename_conversation(me, first, "Breakfast").await.unwrap();
    store.delete_conversation(me, chat.conversation).await.unwrap();
    assert_eq!((found("").await, found("break").await), (vec!["Breakfast".to_owned()], vec!["Breakfast".to_owned()]));
    assert_eq!(store.open_conversation(me).await.unwrap(), None);
}

#[sqlx::test(migrations = false)]
async fn an_edit_that_fails_gives_the_answers_back_and_one_that_works_keeps_their_undo(pool: PgPool) {
    let milk = Call("create_notes", r#"{"notes": [{"title": "Milk"}]}"#);
    let eggs = Call("create_notes", r#"{"notes": [{"title": "Eggs"}]}"#);
    let chat = Chat::new(pool, [milk, Say("One."), eggs, Say("Two."), Raw(401, ""), Say("Hello.")]).await;
    let (first, second) = (chat.ask("Milk").await, chat.ask("Eggs").await);
    let turns = async || chat.assistant.conversation(&chat.it.actor, chat.conversation).await.unwrap();

    let failed = chat.finish(chat.start(Request::Edit(first.id, "Hi".into())).await).await;
    assert_eq!(turns().await, [first.clone(), second, failed]);

    let edited = chat.finish(chat.start(Request::Edit(first.id, "Hi".into())).await).await;
    let changed = edited.receipt.iter().flat_map(|receipt| &receipt.reads).flat_map(Read::notes);
    assert_eq!(changed.map(|note| note.title.as_str()).collect::<Vec<_>>(), ["Milk", "Eggs"]);
    assert_eq!(turns().await.len(), 1);
}

#[sqlx::test(migrations = false)]
async fn a_retry_does_not_repeat_a_write_in_other_words(pool: PgPool) {
    let script = [
        Call("create_notes", r#"{"notes": [{"title": "Buy milk", "column": "Done"}]}"#),
        Call("edit_note_text", r#"{"id": "Buy milk", "mode": "append", "text": "Two litres"}"#),
        Say("Added."),
        Call("create_notes", r#"{"notes": [{"title": "buy some milk.", "column": "done", "body": "Oat"}]}"#),
        Call("edit_note_text", r#"{"id": "Buy milk", "mode": "append", "text": "2 litres."}"#),
        Call(
            "create_notes",
            r#"{"notes": [{"title": "Milk", "column": "Done"}, {"title": "Buy bread", "column": "Done"}]}"#,
        ),
        Call("create_notes", r#"{"notes": [{"title": "Buy bread", "column": "Done"}]}"#),
        Say("Added."),
    ];
    let chat = Chat::new(pool, script).await;
    chat.finish(chat.start(Request::Retry(chat.ask("Add milk and bread").await.id)).await).await;
    assert_eq!(chat.it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "Buy milk", "Buy bread"]);
    assert_eq!(chat.it.store.note(&chat.it.actor, chat.it.id("Buy milk").await).await.unwrap().body, "Two litres");
}

#[sqlx::test(migrations = false)]
async fn a_retry_makes_a_move_again_that_has_been_moved_back(pool: PgPool) {
    let moving = || Call("move_cards", r#"{"ids": "Review PR 42", "column": "Done"}"#);
    let chat = Chat::new(pool, [moving(), Say("Moved."), moving(), Say("Moved.")]).await;
    let first = chat.ask("The review is done").await;
    let back = domain::Slot { column: chat.it.column(BoardRef::Workspace, "To Do").await, before: None };
    chat.it.store.move_cards(&chat.it.actor, &[chat.it.id("Review PR 42").await], Some(back)).await.unwrap();

    let retried = chat.finish(chat.start(Request::Retry(first.id)).await).await;
    assert!(!chat.provider.last_message(2).contains("already been made"));
    assert_eq!(chat.it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "Review PR 42"]);
    assert!(retried.receipt.as_ref().unwrap().reads.len() == 1 && retried.receipt != first.receipt);
}

#[sqlx::test(migrations = false)]
async fn the_model_is_told_once_of_an_undo_and_once_of_its_redo(pool: PgPool) {
    let pin = Call("update_notes", r#"{"ids": "Review PR 42", "pinned": true}"#);
    let chat = Chat::new(pool, [pin, Say("Pinned."), Say("One."), Say("Two."), Say("Three.")]).await;
    let receipt = chat.ask("Pin the review").await.receipt.unwrap();
    let [Read::Change(change)] = &receipt.reads[..] else { panic!("{receipt:?}") };
    let undo = chat.it.store.undo(&chat.it.actor, &[change.number]).await.unwrap().change;
    chat.ask("And now?").await;
    chat.ask("And now?").await;
    chat.it.store.undo(&chat.it.actor, &[undo]).await.unwrap();
    chat.ask("And now?").await;
    let told = [2, 3, 4].map(|request| {
        ["no longer hold", "hold again"].map(|words| chat.provider.last_message(request).contains(words))
    });
    assert_eq!(told, [[true, false], [false, false], [false, true]]);
}

#[sqlx::test(migrations = false)]
async fn a_note_that_is_hidden_in_mid_conversation_is_sent_no_more(pool: PgPool) {
    let read = Call("get_notes", r#"{"ids": "Safe"}"#);
    let chat =
        Chat::new(pool, [Say("Hello."), read, Say("It is 7731."), Say("Yes, 7731."), Say("Fine."), Say("Fine.")]).await;
    let note = chat.it.note("Safe", "The code is 7731.", &[]).await;
    for message in ["Good morning", "What is the code?", "Sure?"] {
        chat.ask(message).await;
    }
    chat.it.store.hide_notes(&chat.it.actor, &[note], true).await.unwrap();
    assert_eq!((chat.ask("Next").await.withdrew, chat.ask("Last").await.withdrew), (true, false));
    let sent = chat.provider.requests()[5].to_string();
    assert!(!sent.contains("7731") && !sent.contains(note.as_str()) && sent.contains("Good morning"));
    assert!(chat.provider.messages(5).starts_with(&chat.provider.messages(4)));
}

#[sqlx::test(migrations = false)]
async fn a_retry_neither_tells_of_a_hidden_card_nor_drops_a_new_one(pool: PgPool) {
    let create = Call("create_notes", r#"{"notes": [{"title": "Call the bank"}, {"title": "Zebra"}]}"#);
    let same = Call("create_notes", r#"{"notes": [{"title": "Call the bank"}]}"#);
    let more =
        Call("create_notes", r#"{"notes": [{"title": "Call the bank"}, {"title": "Call the bank about the loan"}]}"#);
    let chat = Chat::new(pool, [create, Say("Added."), same, more, Say("Added.")]).await;
    let first = chat.ask("Add them").await;
    chat.it.store.hide_notes(&chat.it.actor, &[chat.it.id("Zebra").await], true).await.unwrap();
    let retried = chat.finish(chat.start(Request::Retry(first.id)).await).await;
    assert!(!chat.provider.requests()[4].to_string().contains("Zebra"));
    assert_eq!(retried.steps.iter().map(|step| step.succeeded).collect::<Vec<_>>(), [Some(true), Some(false)]);
}

#[sqlx::test(migrations = false)]
async fn a_note_that_is_deleted_for_good_is_sent_no_more(pool: PgPool) {
    let script = [Call("get_notes", r#"{"ids": "Safe"}"#), Say("It is 7731."), Say("Fine.")];
    let chat = Chat::new(pool, script).await;
    let note = chat.it.note("Safe", "The code is 7731.", &[]).await;
    chat.ask("What is the code?").await;
    chat.it.store.trash_notes(&chat.it.actor, &[note]).await.unwrap();
    chat.it.store.empty_trash(&chat.it.actor).await.unwrap();
    assert!(chat.ask("Next").await.withdrew);
    assert!(!chat.provider.requests()[2].to_string().contains("7731"));
}
