//! Results against their schemas. `run` checks every result that the other tests get, too.

use domain::{Permissions, RequestKey, TabId, ViewContext};
use serde_json::{Value, json};
use sidelong_tools::{call, catalogue};
use sqlx::PgPool;
use store::testing::Fixture;

use crate::{access, caller_now, client, run};

/// Stricter than JSON Schema: an object may have no field that its schema does not describe.
pub fn validate(tool: &str, result: &Value) -> Result<(), String> {
    check(&catalogue().iter().find(|spec| spec.name == tool).unwrap().output, result, tool)
}

fn check(schema: &Value, value: &Value, path: &str) -> Result<(), String> {
    let require = |holds: bool, what: &str| if holds { Ok(()) } else { Err(format!("{path} fails {what}: {value}")) };
    let is = |kind: &Value| match kind.as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "null" => value.is_null(),
        other => panic!("{other} is no type"),
    };
    for (keyword, rule) in schema.as_object().unwrap() {
        let mut items = rule.as_array().into_iter().flatten();
        match keyword.as_str() {
            "type" => require(if rule.is_array() { items.any(is) } else { is(rule) }, keyword)?,
            "enum" => require(items.any(|choice| choice == value), keyword)?,
            "anyOf" => require(items.any(|choice| check(choice, value, path).is_ok()), keyword)?,
            "required" => {
                require(!value.is_object() || items.all(|name| value.get(name.as_str().unwrap()).is_some()), keyword)?
            }
            "items" => {
                value.as_array().into_iter().flatten().try_for_each(|item| check(rule, item, &format!("{path}[]")))?
            }
            "properties" | "additionalProperties" => {
                for (name, field) in value.as_object().into_iter().flatten() {
                    let inner = schema["properties"].get(name).or(schema.get("additionalProperties"));
                    check(inner.ok_or(format!("{path}.{name} is not described"))?, field, &format!("{path}.{name}"))?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[test]
fn every_output_schema_is_plain_and_inlined() {
    fn walk(schema: &Value) {
        let known = ["type", "description", "properties", "additionalProperties", "required", "items", "enum", "anyOf"];
        assert!(schema.as_object().unwrap().keys().all(|key| known.contains(&key.as_str())), "{schema}");
        assert!(["type", "anyOf", "required"].iter().any(|key| schema.get(key).is_some()), "{schema} says nothing");
        let fields = schema["properties"].as_object().into_iter().flat_map(|fields| fields.values());
        let choices = schema["anyOf"].as_array().into_iter().flatten();
        fields.chain(choices).chain(schema.get("items")).chain(schema.get("additionalProperties")).for_each(walk);
    }
    for tool in catalogue() {
        assert!(tool.output["type"] == "object" && tool.output["properties"].is_object(), "{}", tool.name);
        walk(&tool.output);
    }
}

#[test]
fn a_wrong_result_fails_its_schema() {
    assert_eq!(validate("delete_tag", &json!({ "repeated": true, "change_id": 7 })), Ok(()));
    let wrong = [
        ("delete_tag", json!({ "change_id": 7 }), "delete_tag fails anyOf"),
        (
            "delete_tag",
            json!({ "removed_from_notes": "2", "change_id": 7 }),
            "delete_tag.removed_from_notes fails type",
        ),
        ("list_tags", json!({ "tags": [], "total": 0, "partial": null }), "list_tags.partial fails type"),
        ("list_tags", json!({ "tags": [{ "name": "work" }], "total": 1 }), "list_tags.tags[] fails required"),
        ("move_cards", json!({ "notes": [{ "title": "No id" }], "change_id": 7 }), "move_cards.notes[] fails anyOf"),
    ];
    for (tool, result, reason) in wrong {
        assert_eq!(validate(tool, &result).unwrap_err().split(':').next(), Some(reason));
    }
}

#[sqlx::test(migrations = false)]
async fn every_tool_answers_as_its_schema_says_and_so_does_a_repeat(pool: PgPool) {
    let it = access::workspace(pool).await;
    let targets = access::build(&it, "heron").await;
    let mut model =
        client(&it, &it.actor, Permissions { may_write: true, sees_screen: true, sees_hidden: false }).await;
    run(&model, "get_screen", json!({})).await;
    let screen = ViewContext { note: Some(it.id("Fix login bug").await), ..ViewContext::default() };
    it.store.report_screen(&it.actor, TabId::random(), true, &screen, "UTC").await.unwrap();
    for (tool, arguments) in access::calls(&targets) {
        model.client.as_mut().unwrap().bearer.workspaces[0].actor.request_key = Some(RequestKey::random());
        let first = run(&model, tool, arguments.clone()).await;
        assert_eq!(run(&model, tool, arguments).await["change_id"], first["change_id"], "{tool}");
    }
}

#[sqlx::test(migrations = false)]
async fn an_outcome_holds_the_notes_that_its_result_lists(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let caller = caller_now(&it);
    run(&caller, "create_property", json!({ "name": "Who", "type": "person" })).await;
    let cases = [
        ("update_notes", json!({ "ids": "Write release notes", "set_properties": { "Who": "me" } }), "Write"),
        ("get_board", json!({}), "Fix Write Review Plan"),
        // Only `assignees.mine` has the last of these.
        ("get_board", json!({ "limit": 1 }), "Fix Review Plan Write"),
        ("list_notes", json!({ "sort": "title", "limit": 3 }), "Fix Plan Review"),
        ("search_notes", json!({ "query": "roadmap" }), "Plan"),
        ("get_notes", json!({ "ids": ["Review PR 42", "Fix login bug"] }), "Review Fix"),
        ("list_tags", json!({}), ""),
    ];
    for (tool, arguments, expected) in cases {
        let notes = call(&caller, tool, arguments).await.unwrap().notes;
        let words: Vec<_> = notes.iter().filter_map(|note| note.title.split(' ').next()).collect();
        assert_eq!(words.join(" "), expected, "{tool}");
    }
}
