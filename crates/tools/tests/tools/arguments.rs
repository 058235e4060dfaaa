use serde_json::json;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, listed, refusal, run, titles};

#[sqlx::test(migrations = false)]
async fn sloppy_arguments_mean_what_they_seem_to(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("Tagged", "", &["work", "2026"]).await;
    let caller = caller_now(&it);
    for tags in [json!("WORK"), json!("[\"work\"]"), json!(["#work", null]), json!(2026), json!("2026")] {
        let arguments =
            json!({ "tags": tags, "board": null, "created": "", "trashed": "False", "workspace": "personal" });
        assert_eq!(listed(&caller, arguments).await, "Tagged");
    }
    let result = run(&caller, "list_notes", json!("{\"limit\": \"1\", \"sort\": \"Title\"}")).await;
    assert_eq!(titles(&result["notes"]), ["Fix login bug"]);
}

#[sqlx::test(migrations = false)]
async fn a_mistake_is_answered_with_the_choices(pool: PgPool) {
    let it = Fixture::new(pool).await;
    it.note("Tagged", "", &["work"]).await;
    it.project("Twin").await;
    it.project("twin").await;
    let cases = [
        ("search", json!({}), r#"["get_board","list_notes","get_notes","search_notes","#),
        ("get_board", json!({ "colums": [] }), r#""colums". Choose from ["board","columns""#),
        ("get_board", json!({ "columns": "Todo" }), r#"["To Do","In Progress","Done"]"#),
        ("get_board", json!({ "board": "Nope" }), r#"["workspace","#),
        ("get_board", json!({ "board": "Twin" }), "Several boards"),
        ("get_board", json!({ "limit": -1 }), "whole number"),
        ("get_board", json!({ "workspace": "Other" }), r#"["Personal"]"#),
        ("list_notes", json!({ "without_tags": "wrok" }), r#"["work"]"#),
        ("list_notes", json!({ "updated": "recently" }), "this_week"),
        ("list_notes", json!({ "sort": "best" }), "created_asc"),
        ("list_notes", json!({ "time_zone": "Mars" }), "IANA"),
        ("list_notes", json!({ "properties": { "name": "Due", "op": "before" } }), "less_than"),
        ("get_notes", json!({}), "needs `ids`"),
        ("get_notes", json!({ "ids": "login" }), "Fix login bug"),
        ("get_notes", json!({ "ids": "Twin" }), "Several notes"),
    ];
    for (tool, arguments, expected) in cases {
        let message = refusal(&caller_now(&it), tool, arguments).await;
        assert!(message.contains(expected), "{message}");
    }
}
