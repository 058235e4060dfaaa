use domain::{BoardLink, Chip, Mention, NoteLink, ViewContext};
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

#[sqlx::test(migrations = false)]
async fn a_mention_gives_a_notes_text_or_makes_a_board_the_default(pool: PgPool) {
    let mut chat = Chat::new(pool, [Call("get_board", ""), Say("Paint.")]).await;
    let (recipe, diary) = (chat.it.note("Recipe", "Two eggs", &[]).await, chat.it.note("Diary", "Private", &[]).await);
    chat.it.store.hide_notes(&chat.it.actor, &[diary], true).await.unwrap();
    let (_, garage) = chat.it.project("Garage").await;
    chat.it.card(garage, "To Do", "Paint the door").await;
    let [recipe, diary] = [recipe, diary].map(|id| Mention::Note(NoteLink { id, title: "Forged".into() }));
    chat.context.mentions =
        vec![recipe, diary.clone(), Mention::Board(BoardLink { id: garage, title: "Forged".into() })];

    assert_eq!(chat.ask(QUESTION).await.withheld, [Chip::Mention(diary)]);
    let sent = chat.provider.requests()[1].to_string();
    assert!(sent.contains("Two eggs") && sent.contains("Paint the door"));
    assert!(["Diary", "Private", "Forged", "Fix login bug"].iter().all(|words| !sent.contains(words)));
}

#[sqlx::test(migrations = false)]
async fn selected_text_is_sent_only_if_the_open_note_has_it_and_is_not_hidden(pool: PgPool) {
    let chat = Chat::new(pool, []).await;
    let note = chat.it.note("Recipe", "Two eggs\r\nand milk", &[]).await;
    let told = async |passage: &str| {
        let context = ViewContext { note: Some(note), passage: passage.into(), ..Default::default() };
        chat.assistant.sentences(&chat.it.actor, &context, "UTC").await.unwrap().join(" ")
    };
    assert!(told("eggs\nand").await.contains(r#"selected this passage of it: "eggs\nand""#));
    assert!(!told("flour").await.contains("flour"));
    chat.it.store.hide_notes(&chat.it.actor, &[note], true).await.unwrap();
    assert!(!told("eggs").await.contains("eggs"));
}
