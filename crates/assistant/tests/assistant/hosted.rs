//! What particular providers do, played as their sources describe it.

use domain::{Ending, Failure, ToolMode};
use serde_json::json;
use sidelong_assistant::Protocol;
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

#[sqlx::test(migrations = false)]
async fn openrouter_gets_its_reasoning_back_whole_and_is_asked_to_cache_claude(pool: PgPool) {
    let piece = |piece| json!({ "reasoning_details": [piece] });
    let deltas = vec![
        piece(json!({ "type": "reasoning.text", "index": 0, "text": "Let me ", "signature": null })),
        piece(json!({ "type": "reasoning.text", "index": 0, "text": "look." })),
        piece(json!({ "type": "reasoning.text", "index": 0, "signature": "sealed" })),
        piece(json!({ "type": "reasoning.encrypted", "index": 0, "data": "a" })),
        piece(json!({ "type": "reasoning.encrypted", "index": 0, "data": "b" })),
        json!({ "tool_calls": [{ "id": "1", "function": { "name": "get_board" } }] }),
    ];
    let mut chat = Chat::new(pool, [Deltas(deltas), Say("Three."), Say("Hello.")]).await;
    chat.restart(|settings| settings.model = "anthropic/some-model".into());
    assert_eq!(chat.ask(QUESTION).await.ending, Some(Ending::Answered));
    let sent = &chat.provider.messages(1)[2]["reasoning_details"];
    assert_eq!(
        (&sent[0]["text"], &sent[0]["signature"], &sent[2]["data"]),
        (&json!("Let me look."), &json!("sealed"), &json!("b"))
    );
    chat.restart(|settings| settings.model = "other/model".into());
    chat.ask("Hi").await;
    let asked: Vec<_> = chat.provider.requests().iter().map(|request| request.get("cache_control").is_some()).collect();
    assert_eq!(asked, [true, true, false]);
}

#[sqlx::test(migrations = false)]
async fn an_error_is_named_by_its_real_cause(pool: PgPool) {
    let provider = |reason: &str| Failure::Provider(reason.into());
    let cases = [
        (
            Raw(403, r#"{"error": {"message": "Your input was flagged", "metadata": {"reasons": ["x"]}}}"#),
            provider("Your input was flagged"),
        ),
        (Raw(403, r#"{"error": {"message": "Forbidden"}}"#), Failure::KeyRefused),
        (
            Raw(
                400,
                r#"{"error": {"message": "Provider returned error", "metadata": {"raw": "{\"error\": {\"message\": \"Bad image\"}}"}}}"#,
            ),
            provider("Bad image"),
        ),
        (
            Raw(400, r#"{"error": "This model's maximum prompt length is 131072 but the request contains more."}"#),
            Failure::TooLong,
        ),
        (
            Raw(
                500,
                r#"{"error": "The number of tokens to keep from the initial prompt is greater than the context length"}"#,
            ),
            Failure::TooLong,
        ),
        (
            Raw(200, "data: {\"error\": {\"code\": 500, \"message\": \"Context size has been exceeded.\"}}\n\n"),
            Failure::TooLong,
        ),
    ];
    let (script, failures): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let chat = Chat::new(pool, script).await;
    for failure in failures {
        assert_eq!(chat.ask(QUESTION).await.ending, Some(Ending::Failed(failure)));
    }
}

#[sqlx::test(migrations = false)]
async fn an_overload_inside_a_stream_is_tried_again_and_an_empty_end_after_a_result_is_a_success(pool: PgPool) {
    let overloaded =
        Events(vec![json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Overloaded" } })]);
    let stop = |reason| json!({ "type": "message_delta", "delta": { "stop_reason": reason } });
    let start = |block| json!({ "type": "content_block_start", "index": 0, "content_block": block });
    let call = start(json!({ "type": "tool_use", "id": "a", "name": "get_board", "input": {} }));
    let hello = start(json!({ "type": "text", "text": "Hello." }));
    let script = [
        overloaded,
        Events(vec![call, stop("tool_use")]),
        Events(vec![stop("end_turn")]),
        Events(vec![hello, stop("end_turn")]),
    ];
    let mut chat = Chat::new(pool, script).await;
    chat.restart(|settings| settings.protocol = Protocol::Messages);
    let turn = chat.ask(QUESTION).await;
    assert_eq!((turn.ending, turn.receipt.unwrap().open), (Some(Ending::Answered), true));
    assert_eq!(chat.ask("Hi").await.markdown, "Hello.");
}

#[sqlx::test(migrations = false)]
async fn thinking_is_switched_off_unless_the_server_refuses_that(pool: PgPool) {
    let refusal = Raw(400, r#"{"error": {"message": "Invalid 'reasoning_effort' value"}}"#);
    let mut chat = Chat::new(pool, [refusal, Say(r#"[["tasks"]]"#)]).await;
    chat.restart(|settings| settings.tool_mode = ToolMode::Guided);
    assert_eq!(chat.ask(QUESTION).await.ending, Some(Ending::Answered));
    let asked: Vec<_> =
        chat.provider.requests().iter().map(|request| request.get("reasoning_effort").cloned()).collect();
    assert_eq!(asked, [Some(json!("none")), None]);
}
