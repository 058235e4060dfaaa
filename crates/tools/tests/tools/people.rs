use domain::Role;
use serde_json::{Value, json};
use sidelong_tools::{ToolContext, call};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, run};

fn named(notes: &Value) -> Vec<&str> {
    notes.as_array().unwrap().iter().map(|note| note["title"].as_str().unwrap()).collect()
}

#[sqlx::test(migrations = false)]
async fn a_board_with_assignees_sets_the_askers_own_cards_apart(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (owner, night) =
        (caller_now(&it), ToolContext { actor: it.colleague("night", Role::Editor).await, ..caller_now(&it) });
    assert_eq!(run(&owner, "get_board", json!({})).await.get("assignees"), None);
    run(&owner, "create_property", json!({ "name": "Who", "type": "person" })).await;
    for (card, who) in [("Review PR 42", "me"), ("Plan Q4 roadmap", "me"), ("Fix login bug", "Night")] {
        run(&owner, "update_notes", json!({ "ids": [card], "set_properties": { "Who": who } })).await;
    }
    for (asker, own) in [(&owner, "Review PR 42"), (&night, "Fix login bug")] {
        let board = run(asker, "get_board", json!({})).await;
        let totals = ["mine_total", "others_total", "unassigned_total"].map(|total| &board["assignees"][total]);
        assert_eq!((named(&board["assignees"]["mine"]), totals), (vec![own], [&json!(1); 3]));
        assert_eq!(
            named(&run(asker, "list_notes", json!({ "assignee": "me", "finished": false })).await["notes"]),
            [own]
        );
    }
    assert_eq!(
        named(&run(&owner, "list_notes", json!({ "assignee": "none" })).await["notes"]),
        ["Write release notes"]
    );

    it.stranger().await;
    let outsider = json!({ "ids": ["Fix login bug"], "set_properties": { "Who": "stranger@example.com" } });
    let refusal = call(&owner, "update_notes", outsider).await.err().unwrap().to_string();
    assert!(refusal.contains("night <night@example.com>"), "{refusal}");
}

#[sqlx::test(migrations = false)]
async fn a_comment_is_written_read_and_undone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (owner, night) = (caller_now(&it), it.colleague("night", Role::Viewer).await);
    let written = run(&owner, "update_notes", json!({ "ids": ["Review PR 42"], "comment": "@night, yours" })).await;
    let comments =
        async || run(&owner, "get_notes", json!({ "ids": ["Review PR 42"] })).await["notes"][0]["comments"].take();
    let comment = comments().await[0].take();
    assert_eq!((&comment["by"], &comment["text"]), (&json!("owner <owner@example.com>"), &json!("@night, yours")));
    assert_eq!(it.store.inbox(&night, true).await.unwrap().len(), 1);
    run(&owner, "undo_changes", json!({ "change_ids": [written["change_id"]] })).await;
    assert_eq!((comments().await, it.store.inbox(&night, true).await), (Value::Null, Ok(vec![])));
}
