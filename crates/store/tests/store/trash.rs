use domain::{BoardRef, Error};
use sidelong_store::testing::Fixture;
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
    it.store.create_board(&it.actor, inner).await.unwrap();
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
    it.store.create_column(&it.actor, board, "Confidential column").await.unwrap();
    let (card, survivor) = (it.card(board, "Done", "Confidential card").await, it.card(board, "Done", "Other").await);
    it.store.save_text(&it.actor, card, 1, "Renamed", "Confidential text").await.unwrap();
    assert_eq!(it.store.delete_notes(&it.actor, &[project]).await, Err(Error::Conflict));

    it.store.trash_notes(&it.actor, &[survivor, project]).await.unwrap();
    it.store.delete_notes(&it.actor, &[project]).await.unwrap();
    let everything = "select concat((select json_agg(t) from notes t), (select json_agg(t) from note_versions t),
        (select json_agg(t) from columns t), (select json_agg(t) from changes t), (select json_agg(t) from change_entries t))";
    let everything: String = sqlx::query_scalar(everything).fetch_one(&it.pool).await.unwrap();
    assert!(everything.contains("Other") && !everything.contains("Confidential"));
    assert_eq!(it.store.note(&it.actor, survivor).await.unwrap().summary.card, None);
}
