//! The tree, relations and changes of type, as the tools and the screen's sentences have them.

use domain::{BoardRef, View, ViewContext, ViewMode};
use serde_json::json;
use sidelong_tools::screen::describe;
use sqlx::PgPool;
use store::{Surface, testing::Fixture};

use crate::{caller_now, everything, listed, refusal, run};

#[sqlx::test(migrations = false)]
async fn notes_go_under_others_by_title_and_are_listed_at_any_depth(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    it.note("Trips", "", &[]).await;
    run(&caller, "create_notes", json!({ "notes": [{ "title": "Kyoto", "parent": "trips" }] })).await;
    let before = everything(&it).await;
    let moved = run(&caller, "update_notes", json!({ "ids": "Fix login bug", "parent": "Kyoto" })).await;
    assert_eq!((&moved["notes"][0]["parent"], moved["notes"][0].get("column")), (&json!("Kyoto"), None));
    assert_eq!(listed(&caller, json!({ "under": "Trips" })).await, "Fix login bug, Kyoto");
    let said = refusal(&caller, "update_notes", json!({ "ids": "Trips", "parent": "Kyoto" })).await;
    assert!(said.contains("cannot go under itself"), "{said}");
    let both = json!({ "notes": [{ "title": "Odd", "parent": "Trips", "column": "Done" }] });
    assert!(refusal(&caller, "create_notes", both).await.contains("no parent"));

    run(&caller, "undo_changes", json!({ "change_ids": moved["change_id"] })).await;
    assert_eq!(everything(&it).await, before);
    run(&caller, "update_notes", json!({ "where": { "under": "Trips" }, "parent": "none" })).await;
    assert_eq!(listed(&caller, json!({ "under": "Trips" })).await, "");
}

#[sqlx::test(migrations = false)]
async fn a_text_becomes_a_relation_that_is_set_and_filtered_by_title(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    it.note("Salt, fat", "", &[]).await;
    run(&caller, "create_property", json!({ "name": "Needs", "type": "text" })).await;
    let set = |note: &str, value: &str| json!({ "ids": note, "set_properties": [{ "name": "Needs", "value": value }] });
    run(&caller, "update_notes", set("Review PR 42", "Fix login bug")).await;
    run(&caller, "update_notes", set("Fix login bug", "time")).await;
    let converted = run(&caller, "update_property", json!({ "property": "Needs", "type": "relation" })).await;
    assert_eq!(converted["unconverted"], json!({ "count": 1, "kept_in": "Needs (2)" }));

    for (value, expected) in
        [("Salt, fat", json!(["Salt, fat"])), ("Review PR 42, fix login bug", json!(["Review PR 42", "Fix login bug"]))]
    {
        let changed = run(&caller, "update_notes", set("Write release notes", value)).await;
        assert_eq!(changed["notes"][0]["properties"]["Needs"], expected);
    }
    let filter = json!({ "properties": [{ "name": "Needs", "op": "is", "value": "Fix login bug" }] });
    assert_eq!(listed(&caller, filter).await, "Review PR 42, Write release notes");
    let both = json!({ "property": "Needs", "type": "text", "name": "Wants" });
    assert!(refusal(&caller, "update_property", both).await.contains("of their own"));
}

#[sqlx::test(migrations = false)]
async fn the_model_is_told_the_layout_the_grouping_the_rows_and_the_place_in_the_tree(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (caller, model) = (caller_now(&it), it.actor.through(Surface::Mcp("Editor".into())));
    let (trips, kyoto) = (it.note("Trips", "", &[]).await, it.note("Kyoto", "", &[]).await);
    it.store.nest_notes(&it.actor, &[kyoto], Some(trips)).await.unwrap();
    let told = async |context: &ViewContext| {
        describe(&it.store, &model, context, caller.clock, "UTC").await.unwrap().sentences.join(" ")
    };
    let table = ViewContext {
        mode: Some(ViewMode::List),
        table: true,
        group: Some("Season".into()),
        filters: View::from_query(&format!("under={trips}")).filters,
        selected: vec![kyoto],
        ..ViewContext::default()
    };
    let lanes = ViewContext { board: Some(BoardRef::Workspace), group: Some("tags".into()), ..ViewContext::default() };
    let open = |note| ViewContext { note: Some(note), ..ViewContext::default() };
    for (context, expected) in [
        (&table, "as a table, with a row for each note. Its rows are grouped by the property \"Season\"."),
        (&table, "selected 1 row: \"Kyoto\""),
        (&table, "only the notes under \"Trips\""),
        (&lanes, "Its cards are in lanes by tags."),
        (&open(kyoto), "It is under the note \"Trips\""),
        (&open(trips), "Notes under it: 1."),
    ] {
        let told = told(context).await;
        assert!(told.contains(expected), "{told}");
    }
    it.store.hide_notes(&it.actor, &[trips], true).await.unwrap();
    assert!(!told(&table).await.contains("Trips") && !told(&table).await.contains("Kyoto"));
}
