use std::collections::HashSet;

use domain::{BoardRef, RequestKey, TAG_COLORS};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use sidelong_tools::{Access, ToolContext, call, offered};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{caller_now, everything, run};

const NOTES: [&str; 8] =
    ["Fix login bug", "Review PR 42", "Plan Q4 roadmap", "Project", "Step", "Old", "Alpha", "Beta"];
const COLUMNS: [&str; 5] = ["To Do", "In Progress", "Done", "Later", "Review"];
const TAGS: [&str; 3] = ["work", "home", "idea"];
const PROPERTIES: [&str; 3] = ["Size", "Size", "Team"];
const OPTIONS: [&str; 4] = ["S", "M", "L", "XL"];

/// Arguments that often make sense. Calls that are refused must change nothing either.
fn arguments(tool: &str, random: &mut StdRng, changes: &[i64]) -> Value {
    let (coin, number) = (random.random_bool(0.5), random.random_range(0..4));
    let change = changes.choose(random).copied();
    let mut any = |names: &[&'static str]| *names.choose(random).unwrap();
    let board = any(&["workspace", "workspace", "Project"]);
    let text = format!("{} and [[{}]]", any(&OPTIONS), any(&["Review PR 42", "Project"]));
    match (tool, number) {
        ("create_notes", _) => json!({ "notes": [
            { "title": any(&NOTES[6..]), "body": text, "tags": any(&TAGS), "board": board, "column": any(&COLUMNS[..3]) },
            { "title": "Loose", "properties": coin.then(|| json!({ "name": "Size", "value": any(&OPTIONS) })) },
        ]}),
        ("edit_note_text", 0) => {
            json!({ "id": any(&NOTES), "mode": "replace_all", "text": text, "expected_version": 1 })
        }
        ("edit_note_text", 1) => json!({ "id": any(&NOTES), "mode": "replace_match", "find": "and", "text": "or" }),
        ("edit_note_text", _) => json!({ "id": any(&NOTES), "mode": any(&["append", "prepend"]), "text": text }),
        ("update_notes", 0) => json!({ "ids": any(&NOTES), "title": any(&NOTES[6..]), "pinned": coin }),
        ("update_notes", 1) => {
            json!({ "ids": [any(&NOTES), any(&NOTES)], "add_tags": any(&TAGS), "remove_tags": "work" })
        }
        ("update_notes", 2) if coin => json!({ "ids": any(&NOTES), "archived": any(&["true", "true", "false"]) }),
        ("update_notes", 2) => json!({ "ids": any(&NOTES), "clear_properties": any(&PROPERTIES) }),
        ("update_notes", _) => {
            json!({ "ids": any(&NOTES), "set_properties": { "name": any(&PROPERTIES), "value": any(&OPTIONS) } })
        }
        ("duplicate_note", _) => json!({ "id": any(&NOTES), "include_board": coin }),
        ("move_cards", 0) => json!({ "ids": any(&NOTES), "off_board": true }),
        ("move_cards", 1) => json!({ "ids": any(&NOTES), "before": any(&NOTES) }),
        ("move_cards", _) => {
            json!({ "ids": [any(&NOTES), any(&NOTES)], "board": board, "column": any(&COLUMNS), "position": any(&["top", "bottom"]) })
        }
        ("trash_notes", _) => json!({ "ids": any(&NOTES) }),
        ("restore_notes", _) => json!({ "ids": any(&NOTES[3..6]) }),
        ("undo_changes", _) => json!({ "change_ids": change }),
        ("create_board", _) => json!({ "note": any(&NOTES) }),
        ("delete_board", _) => json!({ "board": any(&NOTES[2..4]) }),
        ("create_column", _) => json!({ "board": board, "name": any(&COLUMNS), "before": coin.then(|| any(&COLUMNS)) }),
        ("update_column", 0) => json!({ "board": board, "column": any(&COLUMNS), "name": any(&COLUMNS[2..]) }),
        ("update_column", _) => {
            json!({ "board": board, "column": any(&COLUMNS), "finished": coin, "wip_limit": number, "before": any(&COLUMNS) })
        }
        ("delete_column", _) => json!({ "board": board, "column": any(&COLUMNS), "move_cards_to": any(&COLUMNS) }),
        ("update_tag", 0 | 1) => json!({ "tag": any(&TAGS), "merge_into": any(&TAGS) }),
        ("update_tag", _) => json!({ "tag": any(&TAGS), "name": any(&TAGS), "color": any(&TAG_COLORS) }),
        ("delete_tag", _) => json!({ "tag": any(&TAGS) }),
        ("create_property", _) => {
            json!({ "name": any(&["Size", "Team"]), "type": any(&["select", "multi_select"]), "options": OPTIONS })
        }
        ("update_property", 0) => json!({ "property": any(&PROPERTIES), "name": "Team", "add_options": "XL" }),
        ("update_property", 1) => json!({ "property": any(&PROPERTIES), "remove_options": any(&OPTIONS) }),
        ("update_property", _) => {
            json!({ "property": any(&PROPERTIES), "rename_options": { "from": any(&OPTIONS), "to": any(&OPTIONS) } })
        }
        ("delete_property", _) => json!({ "property": any(&PROPERTIES) }),
        _ => panic!("{tool} needs arguments here"),
    }
}

#[sqlx::test(migrations = false)]
async fn any_run_of_writes_sent_twice_each_and_then_undone_restores_the_start(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let (_, board) = it.project("Project").await;
    it.card(board, "To Do", "Step").await;
    it.card(board, "Done", "Old").await;
    run(&caller, "create_property", json!({ "name": "Size", "type": "select", "options": OPTIONS[..3] })).await;
    let values = json!({ "name": "Size", "value": "M" });
    run(
        &caller,
        "update_notes",
        json!({ "ids": ["Step", "Old", "Fix login bug"], "add_tags": TAGS[..2], "set_properties": values }),
    )
    .await;
    it.write(it.id("Step").await, "Step", "This and [[Fix login bug]]").await;
    run(&caller, "trash_notes", json!({ "ids": "Old" })).await;
    let originals: Vec<String> = sqlx::query_scalar("select id from notes").fetch_all(&it.pool).await.unwrap();
    let start = everything(&it).await;

    let writers: Vec<_> =
        offered(false, true).filter(|tool| tool.access != Access::Reads).map(|tool| tool.name).collect();
    let (seeds, mut succeeded) =
        (std::env::var("SIDELONG_SEEDS").map_or(24, |count| count.parse().unwrap()), HashSet::new());
    for seed in 0..seeds {
        let (mut random, mut changes, mut story) = (StdRng::seed_from_u64(seed), Vec::new(), String::new());
        for _ in 0..25 {
            let tool = *writers.choose(&mut random).unwrap();
            let arguments = arguments(tool, &mut random, &changes);
            let keyed = ToolContext { actor: caller.actor.with_key(RequestKey::random()), ..caller.clone() };
            if let Ok(outcome) = call(&keyed, tool, arguments.clone()).await {
                let again = call(&keyed, tool, arguments.clone()).await.unwrap();
                assert_eq!(again.result["change_id"], outcome.result["change_id"], "{tool} {arguments}");
                changes.push(outcome.result["change_id"].as_i64().unwrap());
                story += &format!("{} {tool} {arguments}\n", outcome.result["change_id"]);
                succeeded.insert(tool);
            }
        }
        // All in one call, or one by one from the last.
        for batch in changes.rchunks(if seed % 2 == 0 { 100 } else { 1 }) {
            let undone = run(&caller, "undo_changes", json!({ "change_ids": batch })).await;
            story += &format!("undo {batch:?} left {}\n", undone["not_undone"]);
        }
        // Undoing never deletes a note for good: those that the run made must be in the trash, and go from there.
        let made = sqlx::query_scalar("select id from notes where id <> all($1)").bind(&originals);
        for made in made.fetch_all(&it.pool).await.unwrap().chunks(100) {
            it.store
                .delete_notes(&it.actor, made)
                .await
                .unwrap_or_else(|_| panic!("a new note is left, seed {seed}:\n{story}"));
        }
        assert_eq!(everything(&it).await, start, "seed {seed}:\n{story}");
    }
    assert_eq!(succeeded.len(), writers.len(), "only {succeeded:?} were exercised");
}

#[sqlx::test(migrations = false)]
async fn later_edits_by_others_are_kept(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let model =
        crate::client(&it, &it.actor, domain::Permissions { may_write: true, sees_screen: false, sees_hidden: false })
            .await;
    let id = it.note("Plan", "One\n\nTwo\n\nThree", &[]).await;
    let body = async || it.store.note(&it.actor, id).await.unwrap().body;
    let undo = async |result: &Value| {
        run(&model, "undo_changes", json!({ "change_ids": result["change_id"] })).await["not_undone"].clone()
    };
    let replace = async |text| {
        run(&model, "edit_note_text", json!({ "id": id, "mode": "replace_match", "find": "Two", "text": text })).await
    };

    let edit = replace("2").await;
    it.write(id, "Plan", "One\n\n2\n\nThree, by hand").await;
    assert_eq!((undo(&edit).await, body().await.as_str()), (json!([]), "One\n\nTwo\n\nThree, by hand"));
    assert_eq!(undo(&edit).await[0]["reason"], "It was undone already.");

    let edit = replace("Deux").await;
    it.write(id, "Plan", "One\n\nZwei\n\nThree").await;
    assert_eq!((&undo(&edit).await[0]["note"], body().await.as_str()), (&json!(id), "One\n\nZwei\n\nThree"));

    let made = run(
        &model,
        "create_notes",
        json!({ "notes": [{ "title": "Kept", "column": "Done" }, { "title": "Gone", "column": "Done" }] }),
    )
    .await;
    it.write(it.id("Kept").await, "Kept", "Mine").await;
    assert_eq!(undo(&made).await[0]["note"], made["notes"][0]["id"]);
    assert_eq!(it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "Kept"]);
}

#[sqlx::test(migrations = false)]
async fn a_change_that_was_partly_undone_can_be_finished(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let undo = async |result: &Value| {
        run(&caller, "undo_changes", json!({ "change_ids": result["change_id"] })).await["not_undone"].take()
    };
    let start = everything(&it).await;
    let column = run(&caller, "create_column", json!({ "name": "Later" })).await;
    let both =
        run(&caller, "move_cards", json!({ "ids": ["Fix login bug", "Write release notes"], "column": "Done" })).await;
    let one = run(&caller, "move_cards", json!({ "ids": "Fix login bug", "column": "Later" })).await;
    let left = undo(&column).await;
    assert_eq!((&left[0]["name"], &left[0]["reason"]), (&json!("Later"), &json!("It holds cards.")));
    assert_eq!(undo(&both).await[0]["name"], "Fix login bug");
    for change in [one, both, column] {
        assert_eq!(undo(&change).await, json!([]));
    }
    assert_eq!(everything(&it).await, start);
}
