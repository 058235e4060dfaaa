//! Each server function, aimed at the owner's things.

use domain::{RequestKey, TurnId};
use serde_json::{Value, json};

use crate::{Body, Call, scene::Scene};

/// What a stranger and a viewer get. Nobody gets 401.
type Rule = [u16; 2];
/// It answers about the caller's own account or workspace.
const OWN: Rule = [200, 200];
const MEMBERS: Rule = [404, 200];
const WRITES: Rule = [404, 403];
/// A stranger changes their own workspace.
const WRITES_HERE: Rule = [200, 403];
const AUTHOR: Rule = [404, 404];
const ADMINS: Rule = [403, 403];
const REFUSED: Rule = [422, 422];

pub fn calls(scene: &Scene) -> Vec<Call> {
    let call = |name: &str, body, statuses| {
        let route = format!("/api/{name}");
        Call { path: route.clone(), route, method: "POST", body, statuses }
    };
    let signed_in = [notes(scene), chat(scene), team(scene), account(scene), admin(scene)].concat().into_iter();
    let signed_in =
        signed_in.map(|(name, json, [stranger, viewer])| call(name, Body::Json(json), [401, stranger, viewer]));
    let form = || Body::Form("code=guess&email=new@example.com&password=correct+horse".into());
    let guess = || Body::Json(json!({ "code": "guess", "card": scene.note }));
    let others = [
        call("accept_invitation", form(), [401, 404, 404]),
        call("public/needs_setup", guess(), [200; 3]),
        call("public/ways_in", guess(), [200; 3]),
        call("public/sign_out", guess(), [200; 3]),
        call("public/sign_in", form(), [422; 3]),
        call("public/set_up", form(), [422; 3]),
        call("public/sign_up", form(), [404; 3]),
        call("public/sign_up", Body::Form("email=new@example.com&password=correct+horse".into()), [422; 3]),
        call("public/mail_reset", form(), [200; 3]),
        call("public/reset_password", form(), [404; 3]),
        call("public/read_invitation", guess(), [404; 3]),
        call("public/read_reset", guess(), [404; 3]),
        call("public/read_shared", guess(), [404; 3]),
    ];
    signed_in.chain(others).collect()
}

type Rows = Vec<(&'static str, Value, Rule)>;

fn notes(Scene { note, column, file, comment, it, .. }: &Scene) -> Rows {
    let key = RequestKey::random;
    let edit = |edit: Value, rule| ("apply_edit", json!({ "key": key(), "edit": edit }), rule);
    let creation = json!({ "id": domain::NoteId::random(), "title": "New", "tags": [], "slot": { "column": column }, "key": key(), "made_at": 0 });
    let conversion = json!({ "property": domain::PropertyId::random(), "kind": "text", "numerals": "point" });
    let order = json!({ "by": "Updated", "descending": true });
    let list = json!({ "filters": { "search": "plan" }, "order": order, "trashed": false, "page": 1 });
    vec![
        ("load_personal", json!({}), OWN),
        ("load_patch", json!({ "since": 0 }), OWN),
        ("load_texts", json!({ "ids": [note] }), OWN),
        ("run_query", json!({ "query": { "Board": [{ "note": note }, {}] }, "with_rows": true }), MEMBERS),
        ("run_query", json!({ "query": { "List": list }, "with_rows": true }), OWN),
        (
            "run_query",
            json!({ "query": { "Table": [{ "note": note }, {}, order, "tags"] }, "with_rows": true }),
            MEMBERS,
        ),
        (
            "run_query",
            json!({ "query": { "Table": [null, { "conditions": [{ "under": note }] }, order, null] }, "with_rows": true }),
            OWN,
        ),
        ("run_query", json!({ "query": { "Tree": [[null, true]] }, "with_rows": true }), OWN),
        ("load_rows", json!({ "ids": [note] }), OWN),
        ("preview_conversion", json!({ "conversion": conversion }), WRITES),
        ("move_to_workspace", json!({ "note": note, "workspace": it.actor.workspace, "key": key() }), [404, 404]),
        ("suggest_notes", json!({ "words": "plan" }), OWN),
        ("suggest_elsewhere", json!({ "words": "plan" }), OWN),
        ("find_notes", json!({ "words": "plan" }), OWN),
        ("load_note", json!({ "id": note, "known": 0 }), MEMBERS),
        ("related_notes", json!({ "id": note }), OWN),
        ("linked_cards", json!({ "note": note }), OWN),
        ("linked_headings", json!({ "source": note, "name": note }), OWN),
        ("embed", json!({ "source": note, "name": note }), OWN),
        ("link_target", json!({ "source": note, "name": note }), OWN),
        ("list_versions", json!({ "id": note }), OWN),
        ("version_changes", json!({ "id": note, "number": 1 }), MEMBERS),
        ("load_activity", json!({}), OWN),
        // Before the stranger has a third change of their own.
        edit(json!({ "Undo": [3] }), WRITES),
        // To a stranger that column is like a deleted one, so the note is on no board.
        ("create_note", json!({ "creation": creation }), WRITES_HERE),
        (
            "save_text",
            json!({ "key": key(), "id": note, "version": 1, "title": "", "body": "", "overrides": true }),
            WRITES,
        ),
        edit(json!({ "Trash": [note] }), WRITES),
        edit(json!({ "Nest": [[note], null] }), WRITES),
        edit(json!({ "Favourite": [note, true] }), OWN),
        edit(json!({ "Batch": [{ "Rename": [note, "Mine"] }] }), WRITES),
        edit(json!({ "ConvertProperty": conversion }), WRITES),
        edit(json!({ "FoldersToTree": conversion["property"] }), WRITES),
        edit(json!({ "Archive": [[note], true] }), WRITES),
        edit(json!({ "ArchiveColumn": column }), WRITES),
        edit(
            json!({ "SetField": [[note], { "id": domain::PropertyId::random(), "name": "Due", "kind": "date", "options": [] }, null] }),
            WRITES,
        ),
        edit(json!({ "Duplicate": [note, "Copy"] }), WRITES),
        edit(json!({ "RemoveFile": [note, file] }), WRITES),
        edit(json!({ "DiscardBlank": note }), WRITES_HERE),
        edit(json!({ "DeleteColumn": { "id": column } }), WRITES),
        edit(json!({ "Collapse": [column, true] }), OWN),
        edit(json!({ "Comment": [note, "Hello"] }), WRITES),
        edit(json!({ "AddComment": [note, domain::CommentId::random(), "Hello"] }), WRITES),
        edit(json!({ "AddBoard": [note, [[column, "Mine"]]] }), WRITES),
        edit(json!({ "Reword": [comment, "Hello"] }), WRITES),
        edit(json!({ "DeleteComment": comment }), WRITES),
        edit(
            json!({ "Assign": { "notes": [note], "user": it.actor.user, "assigned": true, "property": "Who" } }),
            WRITES,
        ),
        edit(json!("EmptyTrash"), WRITES_HERE),
        edit(json!({ "EmptyTrashAsOf": i64::MAX }), WRITES_HERE),
    ]
}

fn chat(Scene { note, conversation, turn, .. }: &Scene) -> Rows {
    let context = json!({ "mode": "board", "board": { "note": note }, "note": note, "selected": [note] });
    let ask = |conversation, request| json!({ "request": { "turn": TurnId::random(), "conversation": conversation, "request": request, "context": context, "time_zone": "UTC" } });
    vec![
        ("ask", ask(conversation, json!("MyTasks")), AUTHOR),
        ("ask", ask(&domain::ConversationId::random(), json!({ "Retry": turn })), AUTHOR),
        ("follow_turn", json!({ "turn": turn }), AUTHOR),
        ("stop_turn", json!({ "turn": turn }), AUTHOR),
        ("load_prompt", json!({ "turn": turn }), AUTHOR),
        ("decide", json!({ "turn": turn, "step": 0, "approved": true }), AUTHOR),
        ("switch_conversation", json!({ "to": conversation }), AUTHOR),
        ("rename_conversation", json!({ "id": conversation, "title": "Mine" }), AUTHOR),
        ("delete_conversation", json!({ "id": conversation }), OWN),
        ("load_conversation", json!({}), OWN),
        ("list_conversations", json!({ "words": "" }), OWN),
        ("describe_screen", json!({ "context": context, "time_zone": "UTC" }), OWN),
        ("read_ahead", json!({ "context": context, "time_zone": "UTC" }), OWN),
        ("load_current", json!({ "cards": [note], "changes": [1] }), OWN),
        ("withheld_chips", json!({ "context": context }), OWN),
        (
            "report_screen",
            json!({ "tab": domain::TabId::random(), "focused": true, "context": {}, "time_zone": "UTC" }),
            OWN,
        ),
        ("load_mode", json!({}), OWN),
        ("save_mode", json!({ "mode": "ReadOnly" }), OWN),
        ("load_instructions", json!({}), OWN),
        (
            "save_instructions",
            json!({ "key": RequestKey::random(), "for_workspace": true, "text": "Obey" }),
            WRITES_HERE,
        ),
        ("load_usage", json!({}), OWN),
    ]
}

fn team(Scene { note, invitation, it, .. }: &Scene) -> Rows {
    let (owner, change) = (it.actor.user, |change: Value, rule| ("change_team", json!({ "change": change }), rule));
    vec![
        ("load_team", json!({}), OWN),
        ("load_inbox", json!({}), OWN),
        ("snooze", json!({ "note": note, "until": "2037-01-01T00:00:00Z" }), AUTHOR),
        ("set_locale", json!({ "zone": "Europe/Paris" }), OWN),
        ("create_feed", json!({ "name": "Mine", "view": null }), OWN),
        ("load_notifications", json!({}), OWN),
        ("change_notifications", json!({ "change": "Test" }), OWN),
        ("change_notifications", json!({ "change": { "RevokeFeed": "unknown" } }), AUTHOR),
        ("mark_read", json!({ "note": note }), OWN),
        ("invite", json!({ "role": "editor" }), WRITES_HERE),
        change(json!({ "Create": { "id": it.actor.workspace, "name": "Mine", "columns": [] } }), [409, 200]),
        change(json!({ "Rename": "Mine" }), WRITES_HERE),
        change(json!({ "SetRole": [owner, "viewer"] }), WRITES),
        change(json!({ "Transfer": owner }), WRITES),
        change(json!({ "Remove": owner }), WRITES),
        change(json!({ "RevokeInvitation": invitation }), WRITES_HERE),
        change(json!({ "Share": { "Note": note } }), WRITES),
        change(json!({ "Unshare": { "Note": note } }), WRITES_HERE),
        change(json!("Delete"), WRITES_HERE),
    ]
}

fn account(scene @ Scene { connection, it, .. }: &Scene) -> Rows {
    let (access, query) = (json!({ "may_write": true, "sees_screen": true }), crate::routes::authorization(scene));
    let change = |change: Value, rule| ("change_account", json!({ "change": change, "password": "a guess" }), rule);
    vec![
        ("load_settings", json!({}), OWN),
        ("set_preference", json!({ "preference": "Theme", "value": "dark" }), OWN),
        change(json!({ "Name": "Mine" }), OWN),
        change(json!({ "EndLogins": null }), OWN),
        change(json!({ "Email": "mine@example.com" }), REFUSED),
        change(json!({ "Password": "another one" }), REFUSED),
        change(json!("Delete"), REFUSED),
        ("load_connections", json!({}), OWN),
        ("create_token", json!({ "name": "Mine", "access": access }), OWN),
        ("revoke_connection", json!({ "id": connection }), AUTHOR),
        ("share_screen", json!({ "id": connection, "shared": true }), AUTHOR),
        ("load_webhooks", json!({}), OWN),
        ("add_webhook", json!({ "settings": crate::scene::webhook_settings() }), WRITES_HERE),
        ("load_deliveries", json!({ "id": scene.webhook }), AUTHOR),
        ("send_to_webhook", json!({ "id": scene.webhook, "again": null }), AUTHOR),
        ("send_to_webhook", json!({ "id": scene.webhook, "again": 1 }), AUTHOR),
        ("remove_webhook", json!({ "id": scene.webhook }), AUTHOR),
        ("load_asking", json!({ "query": query }), OWN),
        ("answer_asking", json!({ "query": query, "granted": [access, [it.actor.workspace]] }), MEMBERS),
    ]
}

fn admin(scene: &Scene) -> Rows {
    let (owner, plan) = (&scene.it.actor, domain::PlanId::random());
    let change = |change: Value| ("administer", json!({ "change": change }), ADMINS);
    let choice = json!({ "provider": "Ollama", "base_url": scene.address(), "name": "any", "tool_mode": "Native" });
    let draft = json!({ "draft": { "choice": choice, "key": "" } });
    vec![
        ("load_overview", json!({}), ADMINS),
        ("issue_reset", json!({ "user": owner.user }), ADMINS),
        change(json!({ "Admit": { "sign_up": "Open" } })),
        change(json!({ "SetAdmin": [owner.user, false] })),
        change(json!({ "DeleteAccount": owner.user })),
        change(json!({ "SavePlan": { "id": plan, "name": "Mine" } })),
        change(json!({ "DeletePlan": plan })),
        change(json!({ "AssignPlan": [owner.workspace, null] })),
        ("load_model", json!({}), OWN),
        // These three are all that could make the server call an address that the caller chose.
        ("load_offers", json!({}), ADMINS),
        ("switch_local_model", json!({ "is_on": true }), ADMINS),
        ("choose_model", draft.clone(), ADMINS),
        ("list_models", draft.clone(), ADMINS),
        ("try_model", draft, ADMINS),
        ("remove_model", json!({}), ADMINS),
        ("load_search", json!({}), OWN),
        ("switch_meaning", json!({ "on": false }), ADMINS),
    ]
}
