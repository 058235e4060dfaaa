use domain::BoardRef;
use serde_json::json;
use sqlx::PgPool;
use store::{NewNote, testing::Fixture};

use crate::{caller_now, on_board, run, titles};

const MAIN: BoardRef = BoardRef::Workspace;

#[sqlx::test(migrations = false)]
async fn the_board_on_screen_is_the_default_and_its_filters_hold(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (id, board) = it.project("Move house").await;
    it.card(board, "To Do", "Pack books").await;
    it.card(board, "To Do", "Call movers").await;

    let result = run(&caller_now(&it), "get_board", json!({})).await;
    assert_eq!(titles(&result["columns"][0]["cards"]), ["Fix login bug", "Write release notes"]);
    assert_eq!((&result["pending_total"], &result["finished_total"]), (&json!(3), &json!(1)));
    assert_eq!(result["other_boards"], json!([{ "id": id, "name": "Move house", "pending_total": 2 }]));
    let fields: Vec<_> = result["columns"][2]["cards"][0].as_object().unwrap().keys().collect();
    assert_eq!(fields, ["id", "title", "board", "column", "finished", "created_at", "updated_at", "moved_at"]);

    let caller = on_board(&it, board, "q=pack");
    let cases =
        [(json!({}), 1, 1), (json!({ "ignore_screen_filters": true }), 2, 0), (json!({ "board": "workspace" }), 3, 0)];
    for (arguments, pending, hidden) in cases {
        let result = run(&caller, "get_board", arguments).await;
        assert_eq!((&result["pending_total"], &result["hidden_by_filters"]), (&json!(pending), &json!(hidden)));
    }
}

#[sqlx::test(migrations = false)]
async fn a_finished_column_lists_its_latest_five_unless_asked(pool: PgPool) {
    let it = Fixture::new(pool).await;
    for number in 1..=6 {
        it.card(MAIN, "Done", &number.to_string()).await;
    }
    let caller = caller_now(&it);
    let done = &run(&caller, "get_board", json!({})).await["columns"][2];
    assert_eq!((titles(&done["cards"]), &done["total"]), (vec!["2", "3", "4", "5", "6"], &json!(7)));
    assert_eq!(
        titles(&run(&caller, "get_board", json!({ "include_finished": true })).await["columns"][2]["cards"]).len(),
        7
    );
    assert_eq!(titles(&run(&caller, "get_board", json!({ "columns": "done" })).await["columns"][0]["cards"]).len(), 7);
}

#[sqlx::test(migrations = false)]
async fn a_large_board_is_cut_but_its_total_is_not(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, board) = it.project("Large").await;
    let column = it.column(board, "To Do").await;
    for number in 0..130 {
        it.create(NewNote::card(&format!("{number} {}", "word ".repeat(40)), column)).await;
    }
    let result = run(&caller_now(&it), "get_board", json!({ "board": "large" })).await;
    assert_eq!((&result["pending_total"], &result["columns"][0]["total"]), (&json!(130), &json!(130)));
    assert!(result["partial"].is_string());

    let (mut seen, mut cursor) = (std::collections::HashSet::new(), json!("0"));
    while !cursor.is_null() {
        let page =
            run(&caller_now(&it), "list_notes", json!({ "board": "Large", "limit": 100, "cursor": cursor })).await;
        assert_eq!(page["total"], 130);
        assert!(titles(&page["notes"]).into_iter().all(|title| seen.insert(title.to_owned())));
        cursor = page["next_cursor"].clone();
    }
    assert_eq!(seen.len(), 130);
}
