//! Writes that choose their notes with `where`, and `select`.

use domain::{BoardRef, Criterion, Error, ListRead, Permissions, Problem, Read, RequestKey, limits};
use serde_json::{Value, json};
use sidelong_tools::{Approval, ToolContext, call, select};
use sqlx::PgPool;
use store::{NewNote, testing::Fixture};

use crate::{caller_now, client, everything, listed, outputs::validate, refusal, run, titles};

const MAIN: BoardRef = BoardRef::Workspace;

/// Cards in To Do with the tag "many", titled 0000 and up.
async fn add_cards(it: &Fixture, count: usize) {
    let column = it.column(MAIN, "To Do").await;
    let card = |number| NewNote { tags: vec!["many".into()], ..NewNote::card(&format!("{number:04}"), column) };
    for batch in (0..count).map(card).collect::<Vec<_>>().chunks(limits::SELECTION) {
        it.store.create_notes(&it.actor, batch.to_vec()).await.unwrap();
    }
}

/// One call of each tool that takes `where`.
fn writes(filters: Value) -> [(&'static str, Value); 3] {
    [
        ("update_notes", json!({ "where": filters, "add_tags": "seen", "pinned": true })),
        ("move_cards", json!({ "where": filters, "column": "Done", "position": "top" })),
        ("trash_notes", json!({ "where": filters })),
    ]
}

#[sqlx::test(migrations = false)]
async fn where_changes_what_list_notes_lists(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let sloppy = json!({ "where": "{\"columns\": \"to do\", \"sort\": \"Title\"}", "ids": [], "add_tags": "next" });
    let result = run(&caller, "update_notes", sloppy).await;
    assert_eq!(
        (titles(&result["notes"]), &result["matched"]),
        (vec!["Fix login bug", "Write release notes"], &json!(2))
    );
    assert_eq!(listed(&caller, json!({ "tags": "next" })).await, "Fix login bug, Write release notes");

    let first = json!({ "finished": false, "sort": "title", "limit": 2 });
    let result = run(&caller, "move_cards", json!({ "where": first, "column": "Done" })).await;
    assert_eq!(it.titles(MAIN, "Done").await, ["Plan Q4 roadmap", "Fix login bug", "Review PR 42"]);
    assert!(result["matched"] == 3 && result["notice"].as_str().unwrap().contains("first 2 of 3"), "{result}");

    let result = run(&caller, "trash_notes", json!({ "where": { "finished": true, "without_tags": "next" } })).await;
    assert_eq!((&result["matched"], &result["trashed_total"]), (&json!(2), &json!(2)));
    assert_eq!(listed(&caller, json!({ "trashed": true })).await, "Plan Q4 roadmap, Review PR 42");

    let by_id = run(&caller, "trash_notes", json!({ "ids": "Fix login bug" })).await;
    assert_eq!(by_id.as_object().unwrap().keys().collect::<Vec<_>>(), ["notes", "change_id", "trashed_total"]);
}

#[sqlx::test(migrations = false)]
async fn a_faulty_where_or_one_without_matches_changes_nothing(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (caller, before) = (caller_now(&it), everything(&it).await);
    let faults = [
        (json!(null), "`ids` or `where`"),
        (json!({}), "at least one"),
        (json!({ "sort": "title", "limit": 2, "trashed": false, "tags": [""], "contains": " " }), "at least one"),
        (json!({ "tag": "work" }), r#"Choose from ["tags","#),
        (json!({ "contains": "login", "cursor": "1" }), r#""cursor""#),
        (json!({ "columns": "Doing" }), "In Progress"),
        (json!("everything"), "type object"),
    ];
    for (filters, expected) in faults {
        for (tool, arguments) in writes(filters.clone()) {
            let message = refusal(&caller, tool, arguments).await;
            assert!(message.contains(expected), "{tool} {filters}: {message}");
        }
    }
    for (tool, mut arguments) in writes(json!({ "contains": "okapi" })) {
        let outcome = call(&caller, tool, arguments.clone()).await.unwrap();
        let criteria = vec![Criterion::Contains("okapi".into())];
        assert_eq!(outcome.read, Read::List(ListRead { total: 0, notes: Vec::new(), criteria }));
        assert_eq!((&outcome.result["matched"], outcome.result.get("change_id")), (&json!(0), None));
        assert!(outcome.result["notice"].is_string() && validate(tool, &outcome.result).is_ok());
        arguments["ids"] = json!("Fix login bug");
        assert!(refusal(&caller, tool, arguments).await.contains("not both"));
    }
    assert_eq!(everything(&it).await, before);
}

#[sqlx::test(migrations = false)]
async fn a_thousand_notes_are_one_change_with_one_undo(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    add_cards(&it, limits::BULK).await;
    // Its summary is too long to fit beside a thousand ids.
    let long: Vec<_> = (0..20).map(|number| format!("{number}{}", "x".repeat(400))).collect();
    it.store.tag_notes(&it.actor, &[it.id("0000").await], &long, &[]).await.unwrap();
    let before = everything(&it).await;

    for (tool, arguments) in writes(json!({ "finished": false })) {
        assert!(refusal(&caller, tool, arguments).await.starts_with("1003 notes match"), "{tool}");
    }
    let over = json!({ "where": { "finished": false, "limit": 1_001 } });
    assert!(refusal(&caller, "trash_notes", over).await.contains("up to 1000"));
    let all = select(&caller, json!({}), 10_000).await.unwrap();
    assert_eq!((all.notes.len(), all.total, all.criteria), (1_004, 1_004, vec![]));

    for (tool, arguments) in writes(json!({ "tags": "many", "sort": "title" })) {
        let outcome = call(&caller, tool, arguments).await.unwrap();
        let Read::Change(change) = outcome.read else { panic!("{tool}") };
        assert_eq!((change.notes.len(), outcome.notes.len()), (1_000, 1_000));
        assert!(outcome.result["matched"] == 1_000 && outcome.result.to_string().len() <= 24_000, "{tool}");
        assert_eq!(validate(tool, &outcome.result), Ok(()));
        assert!(outcome.notes.iter().all(|note| match tool {
            "update_notes" => note.pinned,
            "move_cards" => note.card.as_ref().unwrap().finished,
            _ => note.trashed,
        }));
        let undone = run(&caller, "undo_changes", json!({ "change_ids": change.number })).await;
        assert_eq!(undone["not_undone"], json!([]), "{tool}");
        assert!(everything(&it).await == before, "{tool}");
    }
}

#[sqlx::test(migrations = false)]
async fn a_change_to_more_than_ten_notes_asks_first(pool: PgPool) {
    let it = Fixture::new(pool).await;
    add_cards(&it, 11).await;
    let (caller, before) = (ToolContext { approval: Approval::Destructive, ..caller_now(&it) }, everything(&it).await);
    let ids: Vec<_> = (0..11).map(|number| format!("{number:04}")).collect();
    let by_id = [
        ("update_notes", json!({ "ids": ids, "pinned": true })),
        ("move_cards", json!({ "ids": ids, "column": "Done" })),
        ("trash_notes", json!({ "where": { "tags": "many", "limit": 1 } })),
    ];
    for (tool, arguments) in writes(json!({ "tags": "many" })).into_iter().chain(by_id) {
        let asked = call(&caller, tool, arguments).await;
        assert!(matches!(asked, Err(Error::Invalid(Problem::NeedsApproval(_)))), "{tool}");
    }
    assert_eq!(everything(&it).await, before);
    for (tool, arguments) in writes(json!({ "tags": "many", "limit": 10 })).into_iter().take(2) {
        assert_eq!(titles(&run(&caller, tool, arguments).await["notes"]).len(), 10);
    }
}

#[sqlx::test(migrations = false)]
async fn a_repeated_request_reports_the_first_change_whatever_matches_now(pool: PgPool) {
    let it = Fixture::new(pool).await;
    add_cards(&it, 4).await;
    // The first leaves other matches, and the second none.
    for limit in [2, 0] {
        let caller = ToolContext { actor: it.actor.with_key(RequestKey::random()), ..caller_now(&it) };
        let arguments = json!({ "where": { "tags": "many", "limit": limit } });
        let first = run(&caller, "trash_notes", arguments.clone()).await;
        let after = everything(&it).await;
        let again = run(&caller, "trash_notes", arguments).await;
        assert_eq!(
            (&first["trashed_total"], again),
            (&json!(2), json!({ "repeated": true, "change_id": first["change_id"] }))
        );
        assert_eq!(everything(&it).await, after);
    }
}

#[sqlx::test(migrations = false)]
async fn where_never_matches_a_hidden_note(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let hidden = it.card(MAIN, "To Do", "zebra login").await;
    it.store.hide_notes(&it.actor, &[hidden], true).await.unwrap();
    let model = client(&it, &it.actor, Permissions { may_write: true, sees_screen: false, sees_hidden: false }).await;
    let before = it.store.summaries(&it.actor, &[hidden]).await.unwrap();
    assert_eq!(select(&model, json!({ "contains": "zebra" }), 10).await.unwrap().total, 0);
    for (tool, arguments) in writes(json!({ "contains": "login" })) {
        let result = run(&model, tool, arguments).await;
        assert_eq!((titles(&result["notes"]), &result["matched"]), (vec!["Fix login bug"], &json!(1)), "{tool}");
    }
    assert_eq!(it.store.summaries(&it.actor, &[hidden]).await.unwrap(), before);
}
