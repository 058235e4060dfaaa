//! Every tool, run by those who may not, and against what is hidden.

use domain::{BoardRef, ColumnId, FileId, NoteId, Permissions, PropertyValue, TabId, ViewContext, ViewMode};
use serde_json::{Value, json};
use sidelong_tools::{Access, ToolContext, call, catalogue};
use sqlx::PgPool;
use store::{Actor, Role, testing::Fixture};

use crate::{attach, client, everything, run};

/// What calls are aimed at.
pub struct Targets {
    /// It has a board, and is a card in To Do.
    note: NoteId,
    trashed: NoteId,
    plain: NoteId,
    file: FileId,
    upload: FileId,
    change: i64,
    /// In their titles, texts, tags and columns.
    word: &'static str,
}

/// One call of each tool, in an order in which all of them work.
pub fn calls(Targets { note, trashed, plain, file, upload, change, word }: &Targets) -> Vec<(&'static str, Value)> {
    let calls = vec![
        ("get_board", json!({ "board": note })),
        ("list_notes", json!({ "tags": word })),
        ("get_notes", json!({ "ids": [note, format!("{word} card")] })),
        ("search_notes", json!({ "query": word, "board": note })),
        ("get_workspace", json!({})),
        ("get_screen", json!({})),
        ("list_boards", json!({})),
        ("list_tags", json!({})),
        ("list_changes", json!({ "note": note })),
        ("get_note_version", json!({ "id": note, "version": 1 })),
        ("read_attachment", json!({ "id": file })),
        ("list_workspaces", json!({})),
        ("undo_changes", json!({ "change_ids": change })),
        ("create_notes", json!({ "notes": { "title": "New", "board": note } })),
        ("edit_note_text", json!({ "id": note, "mode": "append", "text": "More" })),
        ("update_notes", json!({ "ids": note, "title": "Renamed" })),
        ("duplicate_note", json!({ "id": note })),
        ("move_cards", json!({ "ids": note, "column": "Done" })),
        ("restore_notes", json!({ "ids": trashed })),
        ("trash_notes", json!({ "ids": format!("{word} card") })),
        ("create_board", json!({ "note": plain })),
        ("create_column", json!({ "board": note, "name": "Later" })),
        ("update_column", json!({ "board": note, "column": word, "wip_limit": 3 })),
        ("delete_column", json!({ "board": note, "column": word })),
        ("delete_board", json!({ "board": note })),
        ("update_tag", json!({ "tag": word, "name": word.to_uppercase() })),
        ("delete_tag", json!({ "tag": word })),
        ("create_property", json!({ "name": "Cost", "type": "number" })),
        ("update_property", json!({ "property": "Size", "name": "SIZE" })),
        ("delete_property", json!({ "property": "Cost" })),
        ("create_upload", json!({ "filename": "a.txt" })),
        ("attach_upload", json!({ "upload_id": upload, "note": note })),
    ];
    assert!(catalogue().iter().all(|tool| calls.iter().any(|(name, _)| *name == tool.name)));
    calls
}

pub async fn build(it: &Fixture, word: &'static str) -> Targets {
    let (store, me) = (&it.store, &it.actor);
    let note = it.card(BoardRef::Workspace, "To Do", &format!("{word} project")).await;
    it.write(note, &format!("{word} project"), &format!("{word} login, see [[Fix login bug]]")).await;
    store.create_board(me, note, &[]).await.unwrap();
    store.create_column(me, ColumnId::random(), BoardRef::Note(note), domain::ColumnEdit::named(word)).await.unwrap();
    it.card(BoardRef::Note(note), "To Do", &format!("{word} card")).await;
    let (trashed, plain) =
        (it.note(&format!("{word} old"), "", &[word]).await, it.note(&format!("{word} plain"), "", &[word]).await);
    store.trash_notes(me, &[trashed]).await.unwrap();
    let size = store.properties(me).await.unwrap()[0].id;
    let change = store.set_property(me, note, size, Some(PropertyValue::Text(word.into()))).await.unwrap().change;
    let (upload, secret) = store.reserve_upload(me, "sent.txt").await.unwrap();
    store.hold_upload(&mut store.open_upload(&secret).await.unwrap()).await.unwrap();
    let file = attach(it, note, &format!("{word}.txt"), word.as_bytes()).await;
    Targets { note, trashed, plain, file, upload, change, word }
}

pub async fn workspace(pool: PgPool) -> Fixture {
    let it = Fixture::new(pool).await;
    it.store.create_property(&it.actor, "Size", domain::PropertyKind::Text, &[]).await.unwrap();
    it
}

async fn outcome(caller: &ToolContext, tool: &str, arguments: &Value) -> Result<String, String> {
    call(caller, tool, arguments.clone())
        .await
        .map(|outcome| outcome.result.to_string())
        .map_err(|error| error.to_string())
}

const FULL: Permissions = Permissions { may_write: true, sees_screen: true, sees_hidden: false };

#[sqlx::test(migrations = false)]
async fn a_stranger_gets_nothing_and_a_reader_changes_nothing(pool: PgPool) {
    let it = workspace(pool).await;
    let targets = build(&it, "heron").await;
    let viewer = it.store.add_account("viewer@example.com", store::testing::PASSWORD).await.unwrap();
    it.admit(&viewer, Role::Viewer).await;
    let viewer = client(&it, &Actor { workspace: it.actor.workspace, ..viewer }, FULL).await;
    let stranger = client(&it, &it.stranger().await, FULL).await;
    let read_only = client(&it, &it.actor, Permissions { may_write: false, ..FULL }).await;
    // As if a caller above the store had lost track of who this is.
    let mistaken = |caller: &ToolContext| {
        let mut caller = caller.clone();
        let actor = Actor { workspace: it.actor.workspace, may_write: true, ..caller.actor.clone() };
        caller.client.as_mut().unwrap().bearer.workspaces[0].actor = actor.clone();
        ToolContext { actor, ..caller }
    };

    let names_nothing = |refusal: &str| ["There is no", "No note has"].iter().any(|start| refusal.starts_with(start));
    let [forbidden, not_found] = [domain::Error::Forbidden, domain::Error::NotFound].map(|error| error.to_string());
    let before = everything(&it).await;
    for (tool, arguments) in calls(&targets) {
        let reads = catalogue().iter().any(|spec| spec.name == tool && spec.access == Access::Reads);
        for (who, caller) in
            [("viewer", &viewer), ("read-only token", &read_only), ("mistaken viewer", &mistaken(&viewer))]
        {
            let refusal = outcome(caller, tool, &arguments).await.err();
            assert_eq!(refusal.is_none(), reads, "{tool} as a {who}");
            // A mistaken viewer gets as far as names, some of which only an earlier write would have made.
            let is_named =
                |refusal: &String| *refusal == forbidden || (caller.actor.may_write && names_nothing(refusal));
            assert!(refusal.iter().all(is_named), "{tool} as a {who}: {refusal:?}");
        }
        for caller in [&stranger, &mistaken(&stranger)] {
            let said = outcome(caller, tool, &arguments).await.unwrap_or_else(|error| error);
            let unasked = said.replace("heron card", "").replace("\\\"heron\\\"", "").replace("\"heron\"", "");
            assert!(
                ["heron", "login", "owner@"].iter().all(|word| !unasked.contains(word)),
                "{tool} told a stranger {said}"
            );
        }
        if !reads {
            let refusal = outcome(&mistaken(&stranger), tool, &arguments).await.unwrap_err();
            assert!(
                names_nothing(&refusal) || [&forbidden, &not_found].contains(&&refusal),
                "{tool} as a stranger: {refusal}"
            );
        }
        assert_eq!(everything(&it).await, before, "{tool}");
    }
    // The same calls work for the owner, so none was refused for its arguments.
    let owner = client(&it, &it.actor, FULL).await;
    for (tool, arguments) in calls(&targets) {
        assert_eq!(outcome(&owner, tool, &arguments).await.err(), None, "{tool}");
    }
}

#[sqlx::test(migrations = false)]
async fn what_is_hidden_might_as_well_not_exist(pool: PgPool) {
    let it = workspace(pool).await;
    let model = client(&it, &it.actor, FULL).await;
    let reads = [
        ("get_board", json!({})),
        ("get_board", json!({ "contains": "login" })),
        ("list_notes", json!({})),
        ("list_notes", json!({ "trashed": true })),
        ("list_notes", json!({ "properties": { "name": "Size", "op": "is_set" } })),
        ("list_notes", json!({ "columns": "Nowhere" })),
        ("get_notes", json!({ "ids": "Fix login bug" })),
        ("get_notes", json!({ "ids": "project" })),
        ("search_notes", json!({ "query": "zebra login" })),
        ("get_workspace", json!({})),
        ("list_boards", json!({})),
        ("list_tags", json!({})),
        ("list_changes", json!({})),
    ];
    let mut without = Vec::new();
    for (tool, arguments) in &reads {
        without.push(outcome(&model, tool, arguments).await);
    }
    let hidden = build(&it, "zebra").await;
    it.store.hide_notes(&it.actor, &[hidden.note], true).await.unwrap();
    it.store.hide_tag(&it.actor, "zebra", true).await.unwrap();
    it.store.tag_notes(&it.actor, &[hidden.note], &["only on a zebra".into()], &[]).await.unwrap();
    for ((tool, arguments), without) in reads.iter().zip(without) {
        assert_eq!(outcome(&model, tool, arguments).await, without, "{tool} {arguments}");
    }

    let (note, trashed, plain, file) = (NoteId::random(), NoteId::random(), NoteId::random(), FileId::random());
    let absent = Targets { note, trashed, plain, file, change: 9_999, word: "okapi", ..hidden };
    let names = |of: &Targets| [of.note.to_string(), of.trashed.to_string(), of.plain.to_string(), of.word.to_owned()];
    let before = everything(&it).await;
    for ((tool, at_hidden), (_, at_absent)) in calls(&hidden).into_iter().zip(calls(&absent)) {
        if at_hidden != at_absent {
            let refusal = outcome(&model, tool, &at_hidden).await.expect_err(tool);
            let swapped =
                names(&hidden).iter().zip(names(&absent)).fold(refusal, |text, (from, to)| text.replace(from, &to));
            assert_eq!(Err(swapped), outcome(&model, tool, &at_absent).await, "{tool}");
        }
    }
    assert_eq!(everything(&it).await, before);

    let board = ViewContext { mode: Some(ViewMode::Board), board: Some(BoardRef::Workspace), ..Default::default() };
    let filtered = |query| ViewContext { filters: domain::View::from_query(query).filters, ..board.clone() };
    let screens = [
        ViewContext { note: Some(hidden.note), ..Default::default() },
        ViewContext { board: Some(BoardRef::Note(hidden.note)), ..filtered("q=zebra") },
        ViewContext { selected: vec![hidden.note, it.id("Fix login bug").await], ..board.clone() },
        filtered("tag=zebra"),
        filtered("not_tag=zebra&not_column=zebra"),
    ];
    for screen in screens {
        it.store.report_screen(&it.actor, TabId::random(), true, &screen, "UTC").await.unwrap();
        let said = run(&model, "get_screen", json!({})).await.to_string();
        assert!(names(&hidden).iter().all(|name| !said.contains(name)) && !said.contains("2 cards"), "{said}");
    }
}

#[sqlx::test(migrations = false)]
async fn a_change_of_structure_spares_hidden_cards_and_does_not_count_them(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (owner, board) = it.project("Project").await;
    let hidden = it.card(board, "In Progress", "zebra").await;
    it.store.tag_notes(&it.actor, &[owner, hidden], &["work".into()], &[]).await.unwrap();
    it.store.hide_notes(&it.actor, &[hidden], true).await.unwrap();
    let (model, before) = (client(&it, &it.actor, FULL).await, everything(&it).await);
    let cases = [
        ("delete_column", json!({ "board": owner, "column": "In Progress" }), "/board/columns/0/total", 0),
        ("delete_board", json!({ "board": owner }), "/cards_kept_as_notes", 0),
        ("delete_tag", json!({ "tag": "work" }), "/removed_from_notes", 1),
        ("trash_notes", json!({ "ids": owner }), "/trashed_total", 1),
    ];
    for (tool, arguments, field, count) in cases {
        let result = run(&model, tool, arguments).await;
        assert_eq!(result.pointer(field), Some(&json!(count)), "{tool}");
        let undone = run(&model, "undo_changes", json!({ "change_ids": result["change_id"] })).await;
        assert!(!undone.to_string().contains("zebra") && undone["not_undone"] == json!([]), "{undone}");
        assert_eq!(everything(&it).await, before, "{tool}");
    }
    run(&model, "duplicate_note", json!({ "id": owner, "include_board": true })).await;
    assert_eq!(it.store.notes_titled(&it.actor, "zebra").await.unwrap().len(), 1);
    let copy = it.store.duplicate_note(&it.actor, hidden, "zebra 2", false).await.unwrap().value;
    assert_eq!(it.store.summaries(&model.actor, &[copy]).await.unwrap(), []);
}
