use domain::{BoardRef, ColumnId, Error};
use sidelong_store::{Saving, testing::Fixture};
use sqlx::PgPool;

use crate::MAIN;

#[sqlx::test(migrations = false)]
async fn a_card_returns_to_its_place(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let last = it.id("Write release notes").await;
    it.store.trash_notes(&it.actor, &[last]).await.unwrap();
    it.card(MAIN, "To Do", "Newer").await;
    it.store.restore_notes(&it.actor, &[last]).await.unwrap();
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Write release notes", "Newer"]);
}

#[sqlx::test(migrations = false)]
async fn a_board_takes_its_cards_along_and_brings_back_only_those(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Project").await;
    let (inner, earlier) = (it.card(board, "To Do", "Inner").await, it.card(board, "To Do", "Trashed earlier").await);
    it.store.create_board(&it.actor, inner, &[]).await.unwrap();
    let deep = it.card(BoardRef::Note(inner), "Done", "Deep").await;
    it.store.trash_notes(&it.actor, &[earlier, project]).await.unwrap();
    assert!(it.store.note(&it.actor, deep).await.unwrap().summary.trashed);
    assert_eq!(it.store.boards(&it.actor).await.unwrap().len(), 1);

    it.store.restore_notes(&it.actor, &[project]).await.unwrap();
    assert_eq!(it.titles(board, "To Do").await, ["Inner"]);
    assert_eq!(it.titles(BoardRef::Note(inner), "Done").await, ["Deep"]);

    it.store.trash_notes(&it.actor, &[project]).await.unwrap();
    it.store.restore_notes(&it.actor, &[inner]).await.unwrap();
    assert_eq!(it.store.note(&it.actor, inner).await.unwrap().summary.card, None);
    assert_eq!(it.titles(BoardRef::Note(inner), "Done").await, ["Deep"]);
}

#[sqlx::test(migrations = false)]
async fn deleting_for_good_erases_every_trace_of_the_text(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Confidential project").await;
    it.store
        .create_column(&it.actor, ColumnId::random(), board, domain::ColumnEdit::named("Confidential column"))
        .await
        .unwrap();
    let deleted = ColumnId::random();
    it.store
        .create_column(&it.actor, deleted, board, domain::ColumnEdit::named("Confidential and deleted"))
        .await
        .unwrap();
    it.store.delete_column(&it.actor, deleted, None).await.unwrap();
    let (card, survivor) = (it.card(board, "Done", "Confidential card").await, it.card(board, "Done", "Other").await);
    it.store.save_text(&it.actor, card, 1, ("Renamed", "Confidential text"), Saving::Typing).await.unwrap();
    assert_eq!(it.store.delete_notes(&it.actor, &[project]).await, Err(Error::Conflict));

    it.store.trash_notes(&it.actor, &[survivor, project]).await.unwrap();
    it.store.delete_notes(&it.actor, &[project]).await.unwrap();
    let everything = "select concat((select json_agg(t) from notes t), (select json_agg(t) from note_versions t),
        (select json_agg(t) from columns t), (select json_agg(t) from changes t), (select json_agg(t) from change_entries t))";
    let everything: String = sqlx::query_scalar(everything).fetch_one(&it.pool).await.unwrap();
    assert!(everything.contains("Other") && !everything.contains("Confidential"));
    assert_eq!(it.store.note(&it.actor, survivor).await.unwrap().summary.card, None);
}

#[sqlx::test(migrations = false)]
async fn emptying_the_trash_and_discarding_blanks_take_nothing_else(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Project").await;
    it.card(board, "Done", "Inner").await;
    it.store.trash_notes(&it.actor, &[project]).await.unwrap();
    assert_eq!(it.store.empty_trash(&it.stranger().await).await.unwrap().value, 0);
    assert_eq!(it.store.empty_trash(&it.actor).await.unwrap().value, 2);

    let [blank, emptied, tagged] =
        [it.note("", "", &[]).await, it.note("", "words", &[]).await, it.note("", "", &[]).await];
    it.write(emptied, "", "").await;
    it.store.tag_notes(&it.actor, &[tagged], &["idea".into()], &[]).await.unwrap();
    for id in [blank, emptied, tagged, it.id("Fix login bug").await] {
        it.store.discard_blank(&it.actor, id).await.unwrap();
        assert_eq!(it.store.note(&it.actor, id).await.err(), (id == blank).then_some(domain::Error::NotFound));
    }
}
