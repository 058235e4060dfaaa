use serde_json::json;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, run, titles};

#[sqlx::test(migrations = false)]
async fn notes_come_by_id_or_title_with_their_backlinks(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = it.note("Plan", "See [[fix login bug|the bug]].", &[]).await;
    let result = run(&caller_now(&it), "get_notes", json!({ "ids": [id, "FIX LOGIN BUG"] })).await;
    assert_eq!(
        (&result["notes"][0]["body"], &result["notes"][0]["version"]),
        (&json!("See [[fix login bug|the bug]]."), &json!(1))
    );
    assert_eq!(titles(&result["notes"][1]["backlinks"]), ["Plan"]);
    assert!(result.get("partial").is_none());
}

#[sqlx::test(migrations = false)]
async fn a_two_megabyte_note_comes_in_pages_that_join_up(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let body: String = (0..100_000).map(|number| format!("\"{number}\" 预算 été\n")).collect();
    assert!(body.len() > 2_000_000);
    let id = it.note("Long", &body, &[]).await;
    let (mut read, mut offset) = (String::new(), json!(0));
    for _ in 0..3 {
        let result = run(&caller_now(&it), "get_notes", json!({ "ids": id, "offset": offset })).await;
        assert!(result["partial"].is_string());
        read.push_str(result["notes"][0]["body"].as_str().unwrap());
        offset = result["notes"][0]["next_offset"].clone();
    }
    assert!(read.len() > 40_000 && body.starts_with(&read));
    let end = run(&caller_now(&it), "get_notes", json!({ "ids": id, "offset": body.chars().count() - 4 })).await;
    assert_eq!((&end["notes"][0]["body"], end.get("partial")), (&json!("été\n"), None));
}
