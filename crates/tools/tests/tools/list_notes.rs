use domain::{BoardRef, PropertyKind, PropertyValue, parse_day};
use serde_json::json;
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller, caller_now, listed, refusal};

#[sqlx::test(migrations = false)]
async fn every_filter_narrows_and_they_combine(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (project, board) = it.project("Project").await;
    let cards = [it.id("Fix login bug").await, it.id("Plan Q4 roadmap").await, it.card(board, "Done", "Shipped").await];
    it.store.tag_notes(&it.actor, &cards, &["work".into()], &[]).await.unwrap();
    it.note("Loose", "about the login page", &["work", "urgent"]).await;
    it.backdate(it.note("Stale", "", &["work"]).await, "2020-01-01T00:00:00Z").await;
    it.store.trash_notes(&it.actor, &[it.note("Binned", "", &["work"]).await]).await.unwrap();
    assert_eq!(board, BoardRef::Note(project));

    let cases = [
        (json!({ "tags": ["work"], "updated": "last_2_days", "without_columns": ["Done"] }), "Fix login bug, Loose"),
        (json!({ "tags": ["work", "urgent"] }), "Loose"),
        (json!({ "without_tags": ["work"] }), "Project, Review PR 42, Write release notes"),
        (json!({ "board": project }), "Shipped"),
        (json!({ "columns": ["done", "In Progress"] }), "Plan Q4 roadmap, Review PR 42, Shipped"),
        (json!({ "board": "workspace", "columns": ["Done"] }), "Plan Q4 roadmap"),
        (json!({ "finished": false, "tags": ["work"] }), "Fix login bug"),
        (json!({ "finished": true }), "Plan Q4 roadmap, Shipped"),
        (json!({ "created": "..2020-12-31" }), "Stale"),
        (json!({ "moved": "last_2_days", "contains": "LOGIN" }), "Fix login bug"),
        (json!({ "trashed": true }), "Binned"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(listed(&caller_now(&it), arguments.clone()).await, expected, "{arguments}");
    }
}

#[sqlx::test(migrations = false)]
async fn properties_are_compared_by_their_type(pool: PgPool) {
    use {PropertyKind as Kind, PropertyValue::*};
    let it = Fixture::new(pool).await;
    let notes = [it.note("A", "", &["t"]).await, it.note("B", "", &["t"]).await, it.note("C", "", &["t"]).await];
    let day = |text| Date(parse_day(text).unwrap());
    let values = [
        ("Due", Kind::Date, [day("2026-03-09"), day("2026-03-16")]),
        ("Points", Kind::Number, [Number(9.0), Number(10.0)]),
        ("Owner", Kind::Text, [Text("Équipe web".into()), Text("Ops".into())]),
        ("Paid", Kind::Checkbox, [Checked(true), Checked(false)]),
        ("Areas", Kind::MultiSelect, [Choices(vec!["API".into(), "UI".into()]), Choices(vec!["UI".into()])]),
    ];
    for (name, kind, values) in values {
        let options = if kind.has_options() { vec!["API".into(), "UI".into()] } else { Vec::new() };
        let property = it.store.create_property(&it.actor, name, kind, &options).await.unwrap().value;
        for (note, value) in notes.into_iter().zip(values) {
            it.store.set_property(&it.actor, note, property, Some(value)).await.unwrap();
        }
    }
    let caller = caller(&it, "2026-03-10T12:00:00Z", "UTC");
    let cases = [
        ("due", "is", json!("this_week"), "A"),
        ("Due", "less_than", json!("today"), "A"),
        ("Due", "greater_than", json!("this_week"), "B"),
        ("Due", "is_not", json!("2026-03-09"), "B, C"),
        ("Due", "is_empty", json!(null), "C"),
        ("Points", "less_than", json!(10), "A"),
        ("Points", "is", json!("10"), "B"),
        ("Owner", "contains", json!("equipe"), "A"),
        ("Owner", "is_set", json!(null), "A, B"),
        ("Paid", "is", json!(true), "A"),
        ("Paid", "is", json!(false), "B, C"),
        ("Areas", "contains", json!("api"), "A"),
    ];
    for (name, op, value, expected) in cases {
        let arguments = json!({ "tags": "t", "properties": [{ "name": name, "op": op, "value": value }] });
        assert_eq!(listed(&caller, arguments.clone()).await, expected, "{arguments}");
    }
    for (name, op, expected) in
        [("Areas", "is", r#"["API","UI"]"#), ("Points", "is", "a number"), ("Paid", "contains", "is_not")]
    {
        let message =
            refusal(&caller, "list_notes", json!({ "properties": { "name": name, "op": op, "value": "x" } })).await;
        assert!(message.contains(expected), "{message}");
    }
}
