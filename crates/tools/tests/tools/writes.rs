use domain::{BoardRef, Error, Problem};
use serde_json::json;
use sidelong_tools::{Approval, ToolContext, call};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, everything, on_board, refusal, run};

const MAIN: BoardRef = BoardRef::Workspace;

#[sqlx::test(migrations = false)]
async fn what_an_update_leaves_out_stays(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let kinds = [("Due", "date"), ("Cost", "number"), ("Ready", "Checkbox"), ("Link", "url")];
    for (name, kind) in kinds {
        run(&caller, "create_property", json!({ "name": name, "type": kind })).await;
    }
    run(
        &caller,
        "create_property",
        json!({ "name": "Teams", "type": "multi_select", "options": "[\"Web\", \"Ops\"]" }),
    )
    .await;
    let values = json!([
        { "name": "due", "value": "2026-07-01T23:00:00Z" }, { "name": "Cost", "value": 5 }, { "name": "Ready", "value": true },
        { "name": "Teams", "value": ["ops", "web"] },
    ]);
    let draft = json!({ "title": "Old", "body": "Text", "tags": "#work", "column": "to do", "properties": values });
    let mut before = run(&caller, "create_notes", json!({ "notes": draft })).await["notes"][0].take();
    assert_eq!(before["properties"], json!({ "Cost": 5, "Due": "2026-07-01", "Ready": true, "Teams": ["Web", "Ops"] }));
    assert_eq!((&before["tags"], it.titles(MAIN, "To Do").await[2].as_str()), (&json!(["work"]), "Old"));

    let nulls = json!({ "ids": "Old", "title": "New", "add_tags": null, "remove_tags": "", "set_properties": [], "pinned": null });
    let after = run(&caller, "update_notes", nulls).await["notes"][0].take();
    (before["title"], before["updated_at"]) = (json!("New"), after["updated_at"].clone());
    assert_eq!((&after, it.store.note(&it.actor, it.id("New").await).await.unwrap().body.as_str()), (&before, "Text"));

    let changes = json!({ "ids": "New", "clear_properties": ["Due", "Cost", "Ready"], "set_properties": { "name": "Teams", "value": "Ops," } });
    assert_eq!(run(&caller, "update_notes", changes).await["notes"][0]["properties"], json!({ "Teams": ["Ops"] }));
}

#[sqlx::test(migrations = false)]
async fn a_refused_write_says_what_to_fix_and_does_none_of_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    it.note("Plan", "go go go aaa", &["work"]).await;
    it.store.trash_notes(&it.actor, &[it.note("Binned", "", &[]).await]).await.unwrap();
    run(&caller, "create_property", json!({ "name": "Size", "type": "select", "options": ["S", "L"] })).await;
    run(&caller, "create_property", json!({ "name": "Link", "type": "url" })).await;
    let with = |name, value| json!({ "notes": [{ "title": "Fine" }, { "title": "Odd", "properties": { "name": name, "value": value } }] });
    let cases = [
        (
            "edit_note_text",
            json!({ "id": "Plan", "mode": "replace_match", "find": "go", "text": "x" }),
            "occurs 3 times",
        ),
        (
            "edit_note_text",
            json!({ "id": "Plan", "mode": "replace_match", "find": "aa", "text": "x" }),
            "occurs 2 times",
        ),
        (
            "edit_note_text",
            json!({ "id": "Plan", "mode": "replace_match", "find": "Go", "text": "x" }),
            "occurs 0 times",
        ),
        ("edit_note_text", json!({ "id": "Plan", "mode": "replace_all", "text": "x" }), "needs `expected_version`"),
        (
            "edit_note_text",
            json!({ "id": "Plan", "mode": "append", "text": "x", "expected_version": 7 }),
            "not at version 7",
        ),
        (
            "edit_note_text",
            json!({ "id": "Plan", "mode": "replace_match", "find": "aaa", "text": null }),
            "needs `text`",
        ),
        ("edit_note_text", json!({ "id": "Plan", "mode": "replace", "text": "x" }), "replace_match"),
        ("edit_note_text", json!({ "id": "Binned", "mode": "append", "text": "x" }), "in the trash"),
        ("update_notes", json!({ "ids": "Plan", "set_properties": { "Size": "S", "size": "L" } }), "given twice"),
        ("update_notes", json!({ "ids": "Plan", "set_properties": { "Size": [] } }), "clear_properties"),
        ("create_board", json!({ "note": "Plan", "columns": [{ "name": "Ideas" }] }), "list of strings"),
        ("create_notes", with("Size", "M"), r#"["S","L"]"#),
        ("create_notes", with("Sise", "S"), r#"["Link","Size"]"#),
        ("create_notes", with("Link", "nowhere"), "http"),
        ("create_notes", json!({ "notes": vec![json!({ "title": "Many" }); 101] }), "limit of 100"),
        ("create_notes", json!({ "notes": { "title": "Card", "status": "Done" } }), r#"["title","body","#),
        ("update_notes", json!({ "ids": ["Plan", "Fix logn bug"], "pinned": true }), "Fix login bug"),
        ("update_notes", json!({ "ids": "Plan", "remove_tags": "wrok" }), r#"["work"]"#),
        ("update_notes", json!({ "ids": "Plan", "title": "" }), "nothing to change"),
        ("move_cards", json!({ "ids": "Plan", "column": "Doing" }), r#"["To Do","In Progress","Done"]"#),
        (
            "move_cards",
            json!({ "ids": "Plan", "column": "Done", "before": "Review PR 42" }),
            "not a card in the column",
        ),
        ("delete_column", json!({ "column": "To Do" }), r#"["In Progress","Done"]"#),
        ("delete_board", json!({ "board": "workspace" }), "cannot be deleted"),
        ("update_tag", json!({ "tag": "work", "color": "teal" }), "purple"),
        ("update_property", json!({ "property": "Size", "remove_options": "M" }), r#"["S","L"]"#),
        ("undo_changes", json!({ "change_ids": [2, 999] }), "nothing was undone"),
    ];
    let before = everything(&it).await;
    for (tool, arguments, expected) in cases {
        let message = refusal(&caller, tool, arguments).await;
        assert!(message.contains(expected), "{tool}: {message}");
    }
    assert_eq!(everything(&it).await, before);
}

#[sqlx::test(migrations = false)]
async fn text_joins_a_list_or_starts_a_paragraph(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let id = it.note("Plan", "", &[]).await;
    let edits = [
        ("append", "- one", None),
        ("append", "- two", None),
        ("prepend", "Intro", None),
        ("append", "End", None),
        ("replace_match", "", Some(" one")),
    ];
    for (mode, text, find) in edits {
        run(&caller_now(&it), "edit_note_text", json!({ "id": id, "mode": mode, "text": text, "find": find })).await;
    }
    assert_eq!(it.store.note(&it.actor, id).await.unwrap().body, "Intro\n\n-\n- two\n\nEnd");
}

#[sqlx::test(migrations = false)]
async fn cards_move_within_their_own_board_and_are_made_on_the_one_on_screen(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, board) = it.project("Project").await;
    let caller = on_board(&it, board, "");
    let drafts = ["A", "B", "C"].map(|title| json!({ "title": title, "column": "Done" }));
    run(&caller, "create_notes", json!({ "notes": drafts })).await;
    let moves = [
        (json!({ "ids": ["C", "A"], "position": "top" }), ["C", "A", "B"]),
        (json!({ "ids": "B", "before": "A" }), ["C", "B", "A"]),
        (json!({ "ids": "Fix login bug", "column": "Done" }), ["C", "B", "A"]),
        (json!({ "ids": "C", "position": "bottom" }), ["B", "A", "C"]),
    ];
    for (arguments, expected) in moves {
        run(&caller, "move_cards", arguments).await;
        assert_eq!(it.titles(board, "Done").await, expected);
    }
    assert_eq!(it.titles(MAIN, "Done").await, ["Plan Q4 roadmap", "Fix login bug"]);
}

#[sqlx::test(migrations = false)]
async fn only_destructive_calls_wait_for_approval(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = ToolContext { approval: Approval::Destructive, ..caller_now(&it) };
    let long = "A line of the plan.\n".repeat(40);
    it.note("Plan", &long, &["work", "home"]).await;
    it.project("Project").await;
    let change =
        run(&caller, "create_property", json!({ "name": "Size", "type": "select", "options": ["S", "L"] })).await;
    let before = everything(&it).await;
    let destructive = [
        ("edit_note_text", json!({ "id": "Plan", "mode": "replace_all", "text": "x", "expected_version": 1 })),
        ("edit_note_text", json!({ "id": "Plan", "mode": "replace_match", "find": long, "text": "x" })),
        ("trash_notes", json!({ "ids": "Plan" })),
        ("undo_changes", json!({ "change_ids": change["change_id"] })),
        ("delete_board", json!({ "board": "Project" })),
        ("delete_column", json!({ "column": "Done", "move_cards_to": "To Do" })),
        ("update_tag", json!({ "tag": "work", "merge_into": "home" })),
        ("delete_tag", json!({ "tag": "work" })),
        ("update_property", json!({ "property": "Size", "remove_options": "S" })),
        ("delete_property", json!({ "property": "Size" })),
    ];
    for (tool, arguments) in destructive {
        let Err(Error::Invalid(Problem::NeedsApproval(proposal))) = call(&caller, tool, arguments).await else {
            panic!("{tool}")
        };
        assert!(
            !proposal.effects.first.is_empty() && proposal.differences.is_empty() != (tool == "edit_note_text"),
            "{tool}"
        );
    }
    assert_eq!(everything(&it).await, before);
}

#[sqlx::test(migrations = false)]
async fn names_with_commas_between_are_a_list_and_what_notes_lose_is_counted(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    run(&caller, "create_property", json!({ "name": "Size", "type": "select", "options": "S, L" })).await;
    let draft = json!({ "title": "One, two", "tags": "docs, urgent", "properties": { "Size": "l" } });
    let note = run(&caller, "create_notes", json!({ "notes": draft })).await["notes"][0].take();
    assert_eq!((&note["tags"], &note["properties"]), (&json!(["docs", "urgent"]), &json!({ "Size": "L" })));
    run(&caller, "update_notes", json!({ "ids": "One, two", "pinned": true })).await;
    assert_eq!(
        run(&caller, "update_property", json!({ "property": "Size", "remove_options": "L" })).await["values_removed"],
        1
    );
}

#[sqlx::test(migrations = false)]
async fn a_question_names_the_board_and_the_hidden_cards(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (_, board) = it.project("Project").await;
    it.store.hide_notes(&it.actor, &[it.card(board, "Done", "Private").await], true).await.unwrap();
    let model =
        crate::client(&it, &it.actor, domain::Permissions { may_write: true, sees_screen: false, sees_hidden: false })
            .await;
    let caller = ToolContext { approval: Approval::Destructive, ..model };
    let asked = call(&caller, "delete_column", json!({ "board": "Project", "column": "Done" })).await;
    let Err(Error::Invalid(Problem::NeedsApproval(proposal))) = asked else { panic!("it did not ask") };
    let told: Vec<_> = proposal
        .effects
        .first
        .iter()
        .map(|effect| (effect.name.as_str(), effect.board.as_ref().map(|board| board.id)))
        .collect();
    assert_eq!(told, [("Private", None), ("Done", Some(board))]);
}
