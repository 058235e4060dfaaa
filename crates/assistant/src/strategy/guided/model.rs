//! The requests that a guided turn makes of its model. All begin alike, so that a local server's cache holds.

use domain::{Ending, Failure, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::examples;
use crate::{
    prompt::System,
    provider::{Brief, Model, Usage},
    turn::{Runner, Step},
};

const MOST_TOKENS: u32 = 400;
/// Of a title among others, in characters.
const LONGEST_TITLE: usize = 100;
const LONGEST_SHORT_ANSWER: usize = 160;

pub async fn read_ahead(model: &Model, system: &System, outline: &[String]) {
    let (system, user) = (&examples::system(system), &after_screen(outline, ""));
    let brief = Brief { system, examples: &examples::exchanges(), user, schema: None, max_tokens: 1 };
    // One token is enough, so the reply always counts as cut.
    _ = model.brief(brief, &Usage::default()).await;
}

/// JSON that fits the schema.
pub async fn choose<T: DeserializeOwned>(turn: &Runner, request: &str, schema: Value) -> Step<T> {
    let outline = turn.tools.screen.as_ref().map_or(&[][..], |screen| &screen.outline);
    let (system, examples, user) =
        (&examples::system(&turn.system), &examples::exchanges(), &after_screen(outline, request));
    let taught: usize = examples.iter().map(|(request, reply)| request.len() + reply.len()).sum();
    turn.reserve(system.len() + taught + user.len()).await?;
    let brief = Brief { system, examples, user, schema: Some(schema), max_tokens: MOST_TOKENS };
    let reply = turn.model()?.brief(brief, &turn.usage).await.map_err(Ending::Failed)?;
    // A server that ignores the schema lets its model put words or a fence around the JSON.
    let json = reply.find(['[', '{']).map_or("", |start| &reply[start..]);
    let first = serde_json::Deserializer::from_str(json).into_iter().next();
    first.and_then(Result::ok).ok_or(Ending::Failed(Failure::Nonsense))
}

/// The place of the title that the message means, if it means any. A small model copies a title far better than it
/// counts to one.
pub async fn pick_card(turn: &Runner, message: &str, titles: &[&str]) -> Step<Option<usize>> {
    let titles: Vec<_> = titles.iter().map(|title| text::one_line(&text::shorten(title, LONGEST_TITLE))).collect();
    let request = format!("Cards:\n{}Which of these is meant by: {}", bullets(&titles), text::one_line(message));
    let choices: Vec<_> = titles.iter().map(String::as_str).chain(["none"]).collect();
    let picked = one_field(turn, &request, "card", json!({ "enum": choices })).await?;
    Ok(titles.iter().position(|title| *title == picked))
}

/// The answer in a few words, if the passages have it.
pub async fn extract(turn: &Runner, question: &str, passages: &[String]) -> Step<Option<String>> {
    let request = format!("Notes:\n{}From these notes: {}", bullets(passages), text::one_line(question));
    let answer =
        one_field(turn, &request, "answer", json!({ "type": "string", "maxLength": LONGEST_SHORT_ANSWER })).await?;
    Ok(Some(answer).filter(|answer| !matches!(answer.to_lowercase().as_str(), "not said" | "none" | "")))
}

pub async fn summarise(turn: &Runner, request: &str) -> Step<String> {
    one_field(turn, request, "summary", json!({ "type": "string" })).await
}

/// The schema of a list with exactly these items.
pub fn tuple(items: Vec<Value>) -> Value {
    json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items })
}

/// The field's name reminds the model what it is doing. Asked for a bare list, it falls back into writing commands.
async fn one_field(turn: &Runner, request: &str, name: &str, schema: Value) -> Step<String> {
    let schema =
        json!({ "type": "object", "properties": { name: schema }, "required": [name], "additionalProperties": false });
    let reply: Value = choose(turn, request, schema).await?;
    reply[name].as_str().map(str::to_owned).ok_or(Ending::Failed(Failure::Nonsense))
}

fn after_screen(outline: &[String], request: &str) -> String {
    format!("({})\n\n{request}", outline.join(" "))
}

fn bullets(items: &[String]) -> String {
    items.iter().map(|item| format!("- {}\n", text::one_line(item))).collect()
}
