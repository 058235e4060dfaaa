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
    let shared: Vec<_> = tools::offered(false, true).map(|tool| tool.name).collect();
    assert_eq!((shared.len(), json!(tools)), (29, json!([&shared[..], &["reply"]].concat())));
    assert!(
        shared
            .iter()
            .all(|name| requests[0]["messages"][0]["content"].as_str().unwrap().contains(&format!("- {name}")))
    );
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

#[sqlx::test(migrations = false)]
async fn a_write_is_chosen_the_same_way_and_told_back_in_brief(pool: PgPool) {
    let script =
        [Say(r#"{"tool": "move_cards", "arguments": {"ids": ["Review PR 42"], "column": "Done"}}"#), Say("Moved.")];
    let mut chat = Chat::new(pool, script).await;
    chat.restart(|settings| settings.tool_mode = ToolMode::Guided);
    assert_eq!(chat.ask("The review is done").await.ending, Some(Ending::Answered));
    assert_eq!(chat.it.titles(domain::BoardRef::Workspace, "Done").await, ["Plan Q4 roadmap", "Review PR 42"]);
    assert!(chat.provider.last_message(1).contains(r#"note \"Review PR 42\": moved to \"Done\""#));
}
