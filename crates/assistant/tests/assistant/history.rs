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
