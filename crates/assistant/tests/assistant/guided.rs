use std::collections::BTreeSet;

use domain::{Ending, Failure, ToolMode};
use serde_json::json;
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
    chat.restart(|settings| settings.tool_mode = ToolMode::Guided);
    assert_eq!(chat.ask(QUESTION).await.answer, "<p>Three.</p>\n");
    assert_eq!(chat.ask("Thanks").await.answer, "<p>Welcome.</p>\n");
    assert_eq!(chat.ask("Hm").await.ending, Some(Ending::Failed(Failure::Nonsense)));

    let requests = chat.provider.requests();
    let held: Vec<_> = requests.iter().map(|request| request.get("response_format").is_some()).collect();
    assert_eq!(held, [true, true, false, true, false, true]);
    let choices = requests[0]["response_format"]["json_schema"]["schema"]["anyOf"].as_array().unwrap();
    let tools = choices.iter().map(|choice| choice["properties"]["tool"]["enum"][0].as_str().unwrap());
    let shared: Vec<_> = tools::offered(false, true).map(|tool| tool.name).collect();
    assert_eq!((shared.len(), tools.collect::<BTreeSet<_>>()), (29, shared.iter().copied().chain(["reply"]).collect()));
    assert!(
        shared
            .iter()
            .all(|name| requests[0]["messages"][0]["content"].as_str().unwrap().contains(&format!("- {name}")))
    );
    assert_eq!(
        choices[2]["properties"]["arguments"]["properties"]["columns"]["items"]["enum"],
        json!(["Done", "In Progress", "To Do"])
    );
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

#[sqlx::test(migrations = false)]
async fn a_board_or_tag_is_a_choice_only_when_the_message_names_it(pool: PgPool) {
    let mut chat = Chat::new(pool, (0..2).flat_map(|_| [Say(r#"{"tool": "reply"}"#), Say("Hm.")])).await;
    let garage = chat.it.note("Garage", "", &["car", "work"]).await;
    chat.it.store.create_board(&chat.it.actor, garage, &["Next".into()]).await.unwrap();
    chat.restart(|settings| settings.tool_mode = ToolMode::Guided);
    chat.ask(QUESTION).await;
    chat.ask("and the car in the garage?").await;
    let place = "/response_format/json_schema/schema/anyOf/2/properties/arguments/properties/tags/items";
    let tags = [0, 2].map(|request| chat.provider.requests()[request].pointer(place).unwrap()["enum"].clone());
    assert_eq!(tags, [json!(null), json!(["car"])]);
    let boards = [0, 2].map(|request| {
        let place = "/response_format/json_schema/schema/anyOf/0/properties/arguments/properties/board/enum";
        chat.provider.requests()[request].pointer(place).cloned()
    });
    assert_eq!(boards, [None, Some(json!(["Garage"]))]);
}
