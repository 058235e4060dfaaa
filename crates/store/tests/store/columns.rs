use domain::{BoardRef, ColumnEdit, ColumnPlace, Problem};
use sidelong_store::{Actor, CardLimits, NoteFilter, Role, testing::Fixture};
use sqlx::PgPool;

use crate::{MAIN, problem};

#[sqlx::test(migrations = false)]
async fn columns_are_reordered_limited_and_deleted(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let [todo, doing, done] =
        [it.column(MAIN, "To Do").await, it.column(MAIN, "In Progress").await, it.column(MAIN, "Done").await];
    for (id, place) in [(done, ColumnPlace::Before(doing)), (todo, ColumnPlace::Last)] {
        it.store
            .update_column(&it.actor, id, ColumnEdit { place: Some(place), wip_limit: Some(1), ..Default::default() })
            .await
            .unwrap();
    }
    let columns: Vec<_> =
        it.board(MAIN).await.columns.iter().map(|column| (column.id, column.is_over_limit())).collect();
    assert_eq!(columns, [(done, false), (doing, false), (todo, true)]);

    let trashed = it.id("Fix login bug").await;
    it.store.trash_notes(&it.actor, &[trashed]).await.unwrap();
    assert_eq!(problem(it.store.delete_column(&it.actor, todo, None).await), Problem::ColumnNotEmpty);
    it.store.delete_column(&it.actor, todo, Some(doing)).await.unwrap();
    it.store.restore_notes(&it.actor, &[trashed]).await.unwrap();
    assert_eq!(it.titles(MAIN, "In Progress").await, ["Review PR 42", "Fix login bug", "Write release notes"]);
    it.store.delete_column(&it.actor, done, Some(doing)).await.unwrap();
    assert_eq!(problem(it.store.delete_column(&it.actor, doing, None).await), Problem::LastColumn);
}

#[sqlx::test(migrations = false)]
async fn a_column_is_collapsed_for_one_person_only(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let guest = it.stranger().await;
    it.admit(&guest, Role::Viewer).await;
    let viewer = Actor { workspace: it.actor.workspace, may_write: false, ..guest };
    it.store.collapse_column(&viewer, it.column(MAIN, "To Do").await, true).await.unwrap();
    let limits = CardLimits { per_column: 1, latest_finished: None };
    assert!(it.store.board(&viewer, MAIN, &NoteFilter::default(), limits).await.unwrap().columns[0].collapsed);
    assert!(!it.board(MAIN).await.columns[0].collapsed);
}

#[sqlx::test(migrations = false)]
async fn the_trail_leads_from_the_outermost_board(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let outer = it.id("Plan Q4 roadmap").await;
    it.store.create_board(&it.actor, outer, &["Ideas".into()]).await.unwrap();
    let inner = it.card(BoardRef::Note(outer), "Ideas", "Inner").await;
    it.store.create_board(&it.actor, inner, &[]).await.unwrap();
    let trail = async || it.store.catalog(&it.actor).await.unwrap().trail(BoardRef::Note(inner));
    let named: Vec<_> = trail().await.into_iter().map(|board| (board.id, board.title)).collect();
    assert_eq!(named, [(MAIN, String::new()), (BoardRef::Note(outer), "Plan Q4 roadmap".into())]);
    it.store.delete_board(&it.actor, outer).await.unwrap();
    assert_eq!(trail().await, []);
}
