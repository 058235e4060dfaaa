use domain::{BoardRef, PropertyKind, PropertyValue, View};
use serde_json::json;
use sqlx::PgPool;
use store::{Page, Sort, testing::Fixture};

use crate::{caller, listed, on_board, run};

#[sqlx::test(migrations = false)]
async fn a_url_finds_what_list_notes_finds(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let due = it.store.create_property(&it.actor, "Due", PropertyKind::Date, &[]).await.unwrap().value;
    let (fix, review) = (it.id("Fix login bug").await, it.id("Review PR 42").await);
    it.store.set_property(&it.actor, fix, due, Some(PropertyValue::Date("2026-03-09".parse().unwrap()))).await.unwrap();
    it.store.tag_notes(&it.actor, &[fix, review], &["work".into()], &[]).await.unwrap();
    it.backdate(review, "2026-03-09T22:00:00Z").await;
    let caller = caller(&it, "2026-03-09T23:00:00Z", "Europe/Moscow");
    let cases = [
        (
            "less_than.due=today",
            json!({ "properties": [{ "name": "due", "op": "less_than", "value": "today" }] }),
            "Fix login bug",
        ),
        (
            "tag=work&is_empty.Due=true",
            json!({ "tags": "work", "properties": [{ "name": "Due", "op": "is_empty" }] }),
            "Review PR 42",
        ),
        (
            "column=done&column=In+Progress",
            json!({ "columns": ["done", "In Progress"] }),
            "Plan Q4 roadmap, Review PR 42",
        ),
        (
            "not_tag=work&not_column=Done",
            json!({ "without_tags": "work", "without_columns": "Done" }),
            "Write release notes",
        ),
        ("finished=false&created=today", json!({ "finished": false, "created": "today" }), "Review PR 42"),
    ];
    for (query, arguments, expected) in cases {
        let (filter, _) =
            it.store.view_filter(&it.actor, caller.clock, &View::from_query(query).filters).await.unwrap();
        let page = it
            .store
            .list_notes(&it.actor, &filter, Page { sort: Sort::Title, descending: false, ..Page::latest(9) })
            .await
            .unwrap();
        assert_eq!(
            page.notes.iter().map(|note| note.title.as_str()).collect::<Vec<_>>().join(", "),
            expected,
            "{query}"
        );
        assert_eq!(listed(&caller, arguments).await, expected, "{query}");
    }
}

#[sqlx::test(migrations = false)]
async fn the_board_on_screen_is_read_through_its_conditions(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let cases = [
        ("not_column=In+Progress", json!({}), 2, 1),
        ("column=Done", json!({ "columns": "To Do" }), 0, 4),
        ("is.Gone=1", json!({}), 0, 4),
    ];
    for (query, arguments, pending, hidden) in cases {
        let result = run(&on_board(&it, BoardRef::Workspace, query), "get_board", arguments).await;
        assert_eq!(
            (&result["pending_total"], &result["hidden_by_filters"]),
            (&json!(pending), &json!(hidden)),
            "{query}"
        );
    }
}
