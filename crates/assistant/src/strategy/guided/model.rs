//! The requests that a guided turn makes of its model. All begin alike, so that a local server's cache holds.

use domain::{Ending, Failure, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::examples;
use crate::{
    prompt::System,
    provider::{Brief, Listener, Model, Usage},
    turn::{Runner, Step},
};

const CHOICE_TOKENS: u32 = 400;
const PROSE_TOKENS: u32 = 600;
/// Of a title among others, in characters.
const LONGEST_TITLE: usize = 100;
const LONGEST_SHORT_ANSWER: usize = 160;

pub async fn read_ahead(model: &Model, system: &System, outline: &[String]) {
    let (system, user) = (&examples::system(system), &after_screen(outline, ""));
    let brief = Brief { system, examples: &examples::exchanges(), user, schema: None, max_tokens: 1 };
    // One token is enough, so the reply always counts as cut.
    _ = model.brief(brief, &Usage::default(), None).await;
}

/// JSON that fits the schema.
pub async fn choose<T: DeserializeOwned>(turn: &Runner, request: &str, schema: Value) -> Step<T> {
    let reply = send(turn, request, Some(schema), CHOICE_TOKENS, None).await?.map_err(Ending::Failed)?;
    // A server that ignores the schema lets its model put words or a fence around the JSON.
    let json = reply.find(['[', '{']).map_or("", |start| &reply[start..]);
    let first = serde_json::Deserializer::from_str(json).into_iter().next();
    first.and_then(Result::ok).ok_or(Ending::Failed(Failure::Nonsense))
}

/// The place of the title that the message means, if it means any.
pub async fn pick_card(turn: &Runner, message: &str, titles: &[&str]) -> Step<Option<usize>> {
    let list = numbered(titles.iter().map(|title| text::shorten(title, LONGEST_TITLE)));
    let request =
        format!("Which card does the message mean?\nMessage: {}\n{list}0. None of these", text::one_line(message));
    let (number,): (usize,) = choose(turn, &request, tuple(vec![handle(titles.len())])).await?;
    Ok(number.checked_sub(1).filter(|place| *place < titles.len()))
}

/// The place of the passage that has the answer, if one has, and that answer in a few words.
pub async fn pick_passage(turn: &Runner, question: &str, passages: &[String]) -> Step<Option<(usize, String)>> {
    let request = format!(
        "Which passage answers the question?\n{}Question: {}",
        numbered(passages.iter().cloned()),
        text::one_line(question)
    );
    let schema = tuple(vec![handle(passages.len()), json!({ "type": "string", "maxLength": LONGEST_SHORT_ANSWER })]);
    let (number, answer): (usize, String) = choose(turn, &request, schema).await?;
    Ok(number.checked_sub(1).filter(|place| *place < passages.len()).map(|place| (place, answer)))
}

/// Free text, which is stored as it comes.
pub async fn write_prose(turn: &Runner, request: &str) -> Step<()> {
    let written =
        turn.streamed(async |listener| Ok(send(turn, request, None, PROSE_TOKENS, Some(listener)).await)).await??;
    written.map(drop).map_err(Ending::Failed)
}

/// The schema of a list with exactly these items.
pub fn tuple(items: Vec<Value>) -> Value {
    json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items })
}

async fn send(
    turn: &Runner,
    request: &str,
    schema: Option<Value>,
    max_tokens: u32,
    listener: Option<Listener>,
) -> Step<Result<String, Failure>> {
    let outline = turn.tools.screen.as_ref().map_or(&[][..], |screen| &screen.outline);
    let (system, examples, user) =
        (&examples::system(&turn.system), &examples::exchanges(), &after_screen(outline, request));
    let taught: usize = examples.iter().map(|(request, reply)| request.len() + reply.len()).sum();
    turn.reserve(system.len() + taught + user.len()).await?;
    Ok(turn.model()?.brief(Brief { system, examples, user, schema, max_tokens }, &turn.usage, listener).await)
}

fn after_screen(outline: &[String], request: &str) -> String {
    format!("({})\n\n{request}", outline.join(" "))
}

fn numbered(items: impl Iterator<Item = String>) -> String {
    items.zip(1..).map(|(item, number)| format!("{number}. {}\n", text::one_line(&item))).collect()
}

fn handle(count: usize) -> Value {
    json!({ "enum": (0..=count).collect::<Vec<_>>() })
}
