use domain::{Ending, Failure};
use serde_json::json;
use sidelong_assistant::ToolMode;
use sqlx::PgPool;

use crate::{Chat, QUESTION, provider::Play::*};

#[sqlx::test(migrations = false)]
async fn a_choice_held_to_a_schema_comes_before_a_free_answer(pool: PgPool) {
    let script = [
        Say(r#"{"tool": "get_notes", "arguments": {"ids": ["Absent"]}}"#),
        Say(r#"{"tool": "get_board", "arguments": {}}"#),
        Say("Three."),
        Say(r#"{"tool": "reply"}"#),
        Say("Welcome."),
        Say("I would call a tool"),
    ];
    let mut chat = Chat::new(pool, script).await;
    chat.it.note("Tagged", "", &["work"]).await;
    chat.restart(|settings| settings.tool_mode = ToolMode::Guided);
    assert_eq!(chat.ask(QUESTION).await.answer, "<p>Three.</p>\n");
    assert_eq!(chat.ask("Thanks").await.answer, "<p>Welcome.</p>\n");
    assert_eq!(chat.ask("Hm").await.ending, Some(Ending::Failed(Failure::Nonsense)));

    let requests = chat.provider.requests();
    let held: Vec<_> = requests.iter().map(|request| request.get("response_format").is_some()).collect();
    assert_eq!(held, [true, true, false, true, false, true]);
    let choices = requests[0]["response_format"]["json_schema"]["schema"]["anyOf"].as_array().unwrap();
    let tools: Vec<_> = choices.iter().map(|choice| &choice["properties"]["tool"]["enum"][0]).collect();
    assert_eq!(json!(tools), json!(["get_board", "list_notes", "get_notes", "reply"]));
    assert_eq!(choices[1]["properties"]["arguments"]["properties"]["tags"]["items"]["enum"], json!(["work"]));
    let asked_again = chat.provider.last_message(2);
    assert!(
        asked_again.contains(r#""To Do","cards":["1. Fix login bug","2. Write release notes"]"#)
            && asked_again.contains(QUESTION)
    );
    for request in 1..requests.len() {
        assert!(chat.provider.messages(request).starts_with(&chat.provider.messages(request - 1)), "request {request}");
    }
}
