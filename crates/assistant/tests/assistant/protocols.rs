//! The Responses and Messages formats, as streams that arrive a byte at a time.

use domain::{BoardRef, Ending, Failure};
use serde_json::{Value, json};
use sidelong_assistant::Protocol;
use sqlx::PgPool;

use crate::{Chat, provider::Play::*};

const CREATE: &str = r#"{"notes": [{"title": "Été 完", "column": "Done"}]}"#;

/// Reasons, says a word, and makes two calls.
fn calling(protocol: Protocol) -> Vec<Value> {
    let block = |index, block: Value, deltas: Vec<Value>| {
        let deltas = deltas
            .into_iter()
            .map(move |delta| json!({ "type": "content_block_delta", "index": index, "delta": delta }));
        [json!({ "type": "content_block_start", "index": index, "content_block": block })].into_iter().chain(deltas)
    };
    let (first, rest) = CREATE.split_at(12);
    match protocol {
        Protocol::Responses => (items().into_iter())
            .map(|item| json!({ "type": "response.output_item.done", "item": item }))
            .chain([json!({ "type": "response.completed", "response": { "status": "completed", "error": null } })])
            .collect(),
        _ => block(
            0,
            json!({ "type": "thinking", "thinking": "" }),
            vec![json!({ "signature": "si" }), json!({ "signature": "gn" })],
        )
        .chain(block(1, json!({ "type": "text", "text": "" }), vec![]))
        .chain([json!({ "type": "ping" })])
        .chain(block(
            2,
            json!({ "type": "tool_use", "id": "a", "name": "create_notes", "input": {} }),
            ["", first, rest].map(|part| json!({ "partial_json": part })).into(),
        ))
        .chain(block(3, json!({ "type": "tool_use", "id": "b", "name": "get_notes", "input": {} }), vec![]))
        .chain([json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } })])
        .collect(),
    }
}

fn items() -> [Value; 3] {
    [
        json!({ "type": "reasoning", "id": "r", "summary": [], "encrypted_content": "sealed" }),
        json!({ "type": "function_call", "call_id": "a", "name": "create_notes", "arguments": CREATE }),
        json!({ "type": "function_call", "call_id": "b", "name": "get_notes", "arguments": "" }),
    ]
}

fn saying(protocol: Protocol, text: &str) -> Vec<Value> {
    match protocol {
        Protocol::Responses => vec![
            json!({ "type": "response.output_text.delta", "delta": text }),
            json!({ "type": "response.output_item.done", "item": { "type": "message", "phase": "final_answer", "content": [{ "text": text }] } }),
            json!({ "type": "response.completed", "response": { "status": "completed" } }),
        ],
        _ => vec![
            json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "text", "text": "" } }),
            json!({ "type": "content_block_delta", "index": 0, "delta": { "type": "text_delta", "text": text } }),
            json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" } }),
        ],
    }
}

/// Calls, meets two passing faults, answers, and is asked again. Returns what was sent last, under `list`.
async fn converse(pool: PgPool, protocol: Protocol, list: &str) -> (Value, Vec<Value>) {
    let script = [
        Events(calling(protocol)),
        Raw(429, ""),
        Raw(500, ""),
        Events(saying(protocol, "Fait ✓")),
        Events(saying(protocol, "Yes")),
    ];
    let mut chat = Chat::new(pool, script).await;
    chat.restart(|settings| settings.protocol = protocol);
    assert_eq!(chat.ask("Add it").await.answer, "<p>Fait ✓</p>\n");
    assert_eq!(chat.ask("Sure?").await.ending, Some(Ending::Answered));
    assert_eq!(chat.it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "Été 完"]);
    let requests = chat.provider.requests();
    let sent = |request: &Value| request[list].as_array().unwrap().clone();
    for pair in requests.windows(2) {
        assert!(sent(&pair[1]).starts_with(&sent(&pair[0])) && pair[1]["tools"] == pair[0]["tools"]);
    }
    (requests[4].clone(), sent(&requests[4]))
}

#[sqlx::test(migrations = false)]
async fn responses_get_their_items_back_unchanged(pool: PgPool) {
    let (request, input) = converse(pool, Protocol::Responses, "input").await;
    assert_eq!((&request["store"], &request["tools"][0]["strict"]), (&json!(false), &json!(false)));
    assert_eq!(json!(input[1..4]).to_string(), json!(items()).to_string());
    assert_eq!(
        (&input[4]["call_id"], &input[5]["call_id"], &input[6]["phase"]),
        (&json!("a"), &json!("b"), &json!("final_answer"))
    );
}

#[sqlx::test(migrations = false)]
async fn messages_get_their_thinking_back_and_all_results_together(pool: PgPool) {
    let (request, messages) = converse(pool, Protocol::Messages, "messages").await;
    assert!(
        request["system"].as_str().unwrap().contains(tools::TASK_DEFINITION) && request["cache_control"].is_object()
    );
    let blocks = json!([
        { "type": "thinking", "thinking": "", "signature": "sign" },
        { "type": "tool_use", "id": "a", "name": "create_notes", "input": serde_json::from_str::<Value>(CREATE).unwrap() },
        { "type": "tool_use", "id": "b", "name": "get_notes", "input": {} },
    ]);
    assert_eq!(messages[1], json!({ "role": "assistant", "content": blocks }));
    let results = messages[2]["content"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| json!([result["tool_use_id"], result["is_error"]]));
    assert_eq!((results.collect::<Value>(), messages.len()), (json!([["a", false], ["b", true]]), 5));
}

#[sqlx::test(migrations = false)]
async fn a_reply_that_is_cut_or_fails_runs_no_call(pool: PgPool) {
    use Protocol::{Messages, Responses};
    let failed = || Failure::Provider("Overloaded".into());
    let endings = [
        (Responses, json!({ "type": "response.in_progress" }), Failure::Cut),
        (Responses, json!({ "type": "response.incomplete", "response": { "status": "incomplete" } }), Failure::Cut),
        (
            Responses,
            json!({ "type": "response.failed", "response": { "error": { "message": "Overloaded" } } }),
            failed(),
        ),
        (Responses, json!({ "type": "error", "message": "Overloaded" }), failed()),
        (Messages, json!({ "type": "ping" }), Failure::Cut),
        (Messages, json!({ "type": "message_delta", "delta": { "stop_reason": "max_tokens" } }), Failure::Cut),
        (
            Messages,
            json!({ "type": "message_delta", "delta": { "stop_reason": "model_context_window_exceeded" } }),
            Failure::TooLong,
        ),
        (Messages, json!({ "type": "error", "error": { "message": "Overloaded" } }), failed()),
    ];
    let script = endings.iter().map(|(protocol, ending, _)| {
        let mut events = calling(*protocol);
        *events.last_mut().unwrap() = ending.clone();
        Events(events)
    });
    let mut chat = Chat::new(pool, script.collect::<Vec<_>>()).await;
    for (protocol, ending, failure) in endings {
        chat.restart(|settings| settings.protocol = protocol);
        assert_eq!(chat.ask("Add it").await.ending, Some(Ending::Failed(failure)), "{ending}");
    }
    assert_eq!(chat.it.titles(BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap"]);
}
