//! Archived cards, as the tools see them.

use domain::BoardRef;
use serde_json::json;
use sidelong_tools::select;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, listed, on_board, refusal, run, titles};

const MAIN: BoardRef = BoardRef::Workspace;

#[sqlx::test(migrations = false)]
async fn an_archived_card_is_never_pending_and_is_counted_as_left_out(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let result = run(&caller, "update_notes", json!({ "ids": "Fix login bug", "archived": true })).await;
    assert_eq!((&result["notes"][0]["archived"], &result["notes"][0]["column"]), (&json!(true), &json!("To Do")));

    for caller in [&caller, &on_board(&it, MAIN, "archived=true")] {
        let board = run(caller, "get_board", json!({})).await;
        assert_eq!(titles(&board["columns"][0]["cards"]), ["Write release notes"]);
        assert_eq!([&board["pending_total"], &board["archived_total"], &board["hidden_by_filters"]], [2, 1, 0]);
    }
    assert_eq!(listed(&caller, json!({ "finished": false })).await, "Review PR 42, Write release notes");
    assert_eq!(listed(&caller, json!({ "archived": true })).await, "Fix login bug");
    assert_eq!(listed(&caller, json!({ "archived": false, "columns": "To Do" })).await, "Write release notes");
    assert_eq!(titles(&run(&caller, "search_notes", json!({ "query": "login" })).await["notes"]), ["Fix login bug"]);
    let shown = select(&caller, json!({ "columns": "To Do" }), 10).await.unwrap();
    assert_eq!(Vec::from_iter(shown.notes.iter().map(|note| &*note.title)), ["Write release notes"]);
}

#[sqlx::test(migrations = false)]
async fn finished_work_still_counts_in_the_archive_and_comes_back_to_its_place(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    run(&caller, "move_cards", json!({ "ids": ["Fix login bug", "Review PR 42"], "column": "Done" })).await;
    let before = it.titles(MAIN, "Done").await;
    let archiving = it.store.archive_column(&it.actor, it.column(MAIN, "Done").await).await.unwrap();
    assert_eq!((archiving.value, it.titles(MAIN, "Done").await.len()), (3, 0));
    let this_week = listed(&caller, json!({ "finished": true, "moved": "this_week" })).await;
    assert!(this_week.contains("Fix login bug") && this_week.contains("Review PR 42"), "{this_week}");

    for title in ["Review PR 42", "Plan Q4 roadmap", "Fix login bug"] {
        run(&caller, "update_notes", json!({ "ids": title, "archived": false })).await;
    }
    assert_eq!(it.titles(MAIN, "Done").await, before);
}

#[sqlx::test(migrations = false)]
async fn a_note_on_no_board_stops_the_whole_call(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    it.note("Loose", "", &[]).await;
    let said = refusal(&caller, "update_notes", json!({ "ids": ["Fix login bug", "Loose"], "archived": true })).await;
    assert!(said.contains("Only a card"), "{said}");
    assert_eq!(listed(&caller, json!({ "archived": true })).await, "");
}

#[sqlx::test(migrations = false)]
async fn a_write_by_filter_reaches_the_archive_only_when_asked_and_a_move_brings_a_card_out(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let archive = json!({ "where": { "columns": "To Do" }, "archived": true });
    assert_eq!(run(&caller, "update_notes", archive).await["matched"], 2);
    assert_eq!(run(&caller, "trash_notes", json!({ "where": { "columns": "To Do" } })).await["matched"], 0);

    let moved = run(&caller, "move_cards", json!({ "ids": "Fix login bug", "column": "Done" })).await;
    assert_eq!(it.titles(MAIN, "Done").await, ["Plan Q4 roadmap", "Fix login bug"]);
    run(&caller, "undo_changes", json!({ "change_ids": moved["change_id"] })).await;
    let restore = json!({ "where": { "columns": "To Do" }, "archived": false });
    assert_eq!(run(&caller, "update_notes", restore).await["matched"], 2);
    assert_eq!(it.titles(MAIN, "To Do").await, ["Fix login bug", "Write release notes"]);
}
