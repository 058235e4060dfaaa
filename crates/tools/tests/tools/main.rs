mod arguments;
mod get_board;
mod get_notes;
mod list_notes;
mod samples;
mod time;
mod view;

use domain::{Clock, parse_zone};
use serde_json::Value;
use sidelong_tools::{ToolContext, call};
use store::testing::Fixture;

/// A caller at that instant, in that zone, with nothing on screen.
fn caller(it: &Fixture, now: &str, zone: &str) -> ToolContext {
    let clock = Clock { now: now.parse().unwrap(), zone: parse_zone(zone).unwrap() };
    ToolContext { store: it.store.clone(), actor: it.actor.clone(), clock, screen: None }
}

fn caller_now(it: &Fixture) -> ToolContext {
    caller(it, &chrono::Utc::now().to_rfc3339(), "UTC")
}

async fn run(context: &ToolContext, tool: &str, arguments: Value) -> Value {
    let result = call(context, tool, arguments).await.unwrap().result;
    assert!(result.to_string().len() <= 24_000);
    result
}

async fn refusal(context: &ToolContext, tool: &str, arguments: Value) -> String {
    call(context, tool, arguments).await.err().expect("the call should be refused").to_string()
}

fn titles(notes: &Value) -> Vec<&str> {
    notes.as_array().unwrap().iter().map(|note| note["title"].as_str().unwrap()).collect()
}

/// The titles that `list_notes` returns, sorted and joined.
async fn listed(context: &ToolContext, mut arguments: Value) -> String {
    arguments["sort"] = "title".into();
    titles(&run(context, "list_notes", arguments).await["notes"]).join(", ")
}
