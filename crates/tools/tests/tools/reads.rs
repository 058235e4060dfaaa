use domain::{BoardRef, Permissions};
use serde_json::json;
use sqlx::PgPool;
use store::{Role, Saving, testing::Fixture};

use crate::{attach, caller_now, client, refusal, run, titles};

#[sqlx::test(migrations = false)]
async fn search_ranks_folds_and_sees_every_save(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    let found = async |arguments| titles(&run(&caller, "search_notes", arguments).await["notes"]).join(", ");
    assert_eq!(found(json!({ "query": "budget" })).await, "");
    it.note(
        "Minutes",
        &format!("{} The budget plan is late. {}", "Filler words. ".repeat(50), "Budget plan. ".repeat(4)),
        &["work"],
    )
    .await;
    let plan = it.note("Budget plan", "Crème brûlée à Łódź, 明天下午讨论预算问题, C++ 🌱", &[]).await;
    let cases = [
        ("budget plan", "Budget plan, Minutes, Plan Q4 roadmap"),
        ("why is everything so late?", "Minutes"),
        ("creme LODZ", "Budget plan"),
        ("预算", "Budget plan"),
        ("🌱", "Budget plan"),
        ("\"", ""),
    ];
    for (query, expected) in cases {
        assert_eq!(found(json!({ "query": query })).await, expected, "{query}");
    }
    let result = run(
        &caller,
        "search_notes",
        json!({ "query": "late budget", "tags": "work", "mode": "semantic", "limit": "1" }),
    )
    .await;
    assert_eq!((&result["mode"], &result["total"], &result["unindexed"]), (&json!("keyword"), &json!(1), &json!(0)));
    let snippet = result["notes"][0]["snippet"].as_str().unwrap();
    assert!(snippet.starts_with('…') && snippet.contains("plan is late"), "{snippet}");

    it.write(plan, "Dessert", "Pavlova").await;
    assert_eq!(
        (found(json!({ "query": "creme" })).await, found(json!({ "query": "pavlova" })).await),
        ("".into(), "Dessert".into())
    );
    it.store.trash_notes(&it.actor, &[plan]).await.unwrap();
    assert_eq!(found(json!({ "query": "pavlova" })).await, "");
}

#[sqlx::test(migrations = false)]
async fn changes_say_who_and_through_what_and_lead_to_versions(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let model = client(&it, &it.actor, Permissions { may_write: true, sees_screen: false, sees_hidden: false }).await;
    let id = it.note("Plan", "One", &[]).await;
    for typed in ["One t", "One tw", "One two"] {
        it.write(id, "Plan", typed).await;
    }
    run(&model, "move_cards", json!({ "ids": id, "column": "Done" })).await;
    let colleague = it.stranger().await;
    it.admit(&colleague, Role::Editor).await;
    let colleague = store::Actor { workspace: it.actor.workspace, ..colleague };
    it.store.save_text(&colleague, id, 4, ("Scheme", "One two"), Saving::NewVersion).await.unwrap();

    let all = run(&model, "list_changes", json!({ "note": id, "when": "today" })).await;
    let told = all["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|c| json!([c["by"], c["surface"], c["client"], c["effects"][0]["what"]]));
    let expected = json!([
        ["stranger@example.com", "command", null, "renamed from \"Plan\" to \"Scheme\""],
        ["owner@example.com", "mcp", "Editor", "moved to \"Done\""],
        ["owner@example.com", "app", null, "text edited, from version 1 to 4"],
        ["owner@example.com", "app", null, "created"],
    ]);
    assert_eq!((told.collect::<serde_json::Value>(), &all["total"]), (expected, &json!(4)));
    for (actor, total) in [("editor", 1), ("me", 3), ("Stranger@example.com", 1), ("chat", 0)] {
        assert_eq!(run(&model, "list_changes", json!({ "note": id, "actor": actor })).await["total"], total, "{actor}");
    }
    assert!(refusal(&model, "list_changes", json!({ "actor": "nobody" })).await.contains("owner@example.com"));
    let first = run(&model, "list_changes", json!({ "note": id, "limit": 3 })).await;
    let rest = run(&model, "list_changes", json!({ "note": id, "cursor": first["next_cursor"] })).await;
    assert_eq!((&rest["changes"], rest.get("next_cursor")), (&json!([all["changes"][3]]), None));

    assert_eq!(run(&model, "get_note_version", json!({ "id": id, "version": "1" })).await["body"], "One");
    let diff = run(&model, "get_note_version", json!({ "id": id, "version": 1, "diff": true })).await;
    assert!(diff["diff"].as_str().unwrap().ends_with("-One\n+One two\n"), "{diff}");
    assert!(refusal(&model, "get_note_version", json!({ "id": id, "version": 6 })).await.contains("1 to 5"));
    // The run of typing goes as one.
    run(&model, "undo_changes", json!({ "change_ids": all["changes"][2]["change_id"] })).await;
    let note = it.store.note(&it.actor, id).await.unwrap();
    assert_eq!((note.summary.title.as_str(), note.body.as_str()), ("Scheme", "One"));
}

/// One page with one line of text.
fn pdf(line: &str) -> Vec<u8> {
    let content = format!("BT /F 12 Tf 20 100 Td ({line}) Tj ET");
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>".to_owned(),
        format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>".to_owned(),
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "xref\n0 6\n0000000000 65535 f \n".to_owned());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    format!("{file}{table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
}

#[sqlx::test(migrations = false)]
async fn an_attachment_gives_its_text_or_says_why_not(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let (caller, note) = (caller_now(&it), it.id("Fix login bug").await);
    let utf16: Vec<u8> = "\u{feff}Été".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&[u8], &str, &str); 6] = [
        (b"caf\xe9 noir", "text", "café noir"),
        (&utf16, "text", "Été"),
        (&pdf("Invoice 42"), "text", "Invoice 42"),
        (b"%PDF-1.4 and no more", "no_text", "This PDF is scanned, locked or damaged."),
        (b"PK\x03\x04\0\0\0", "no_text", "It is neither a text file nor a PDF."),
        (b"\x89PNG\r\n\x1a\n", "no_text", "It is a picture (image/png)."),
    ];
    for (bytes, field, expected) in files {
        let result = run(&caller, "read_attachment", json!({ "id": attach(&it, note, "file", bytes).await })).await;
        assert_eq!((&result[field], &result["size"]), (&json!(expected), &json!(bytes.len())));
    }
    let address = format!("/files/{}/log.txt", attach(&it, note, "log.txt", "line\n".repeat(6_000).as_bytes()).await);
    let first = run(&caller, "read_attachment", json!({ "id": address })).await;
    let rest = run(&caller, "read_attachment", json!({ "id": address, "offset": first["next_offset"] })).await;
    assert_eq!([&first, &rest].map(|page| page["text"].as_str().unwrap()).concat(), "line\n".repeat(6_000));
}

#[sqlx::test(migrations = false)]
async fn a_long_list_is_cut_and_can_be_read_to_its_end(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let tags: Vec<_> = (0..100).map(|number| format!("{number:03}{}", "x".repeat(400))).collect();
    it.store.tag_notes(&it.actor, &[it.card(BoardRef::Workspace, "Done", "Tagged").await], &tags, &[]).await.unwrap();
    let first = run(&caller_now(&it), "list_tags", json!({})).await;
    let rest = run(&caller_now(&it), "list_tags", json!({ "cursor": first["next_cursor"] })).await;
    let names: Vec<_> =
        [&first, &rest].iter().flat_map(|page| page["tags"].as_array().unwrap()).map(|tag| &tag["name"]).collect();
    assert_eq!((json!(names), &first["total"], first["partial"].is_string()), (json!(tags), &json!(100), true));
}
