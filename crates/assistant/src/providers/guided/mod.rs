//! Tools for models too small to call them natively.
//!
//! The model first picks a tool, or none, in JSON that the server holds to a schema. Once it has a result it is asked
//! for the answer in plain text, with the question repeated beside the result.

mod choices;
mod teaching;
mod wants;
mod wording;

use domain::Failure;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tools::ToolContext;

use self::wants::Want;
use super::{Focus, Message, Tally, completions::Assembler, http::Endpoint, stream::complete};
use crate::{
    prompt::System,
    record::{Call, Reply},
};

/// The choice that calls no tool.
const REPLY: &str = "reply";
/// The field of a reply's extras that has its step, as the model wrote it.
const STEP: &str = "step";
const STEP_TOKENS: u32 = 400;
const ANSWER_TOKENS: u32 = 2_000;

pub async fn reply(
    endpoint: &Endpoint,
    tally: &Tally,
    system: &System,
    messages: &[Message],
    tools: &ToolContext,
    text: &UnboundedSender<String>,
) -> Result<Reply, Failure> {
    let (mut transcript, mut extras) = (Transcript::new(system, messages), Map::new());
    if !transcript.awaits_answer {
        let schema = choices::schema(tools, system, &transcript.question, transcript.focus).await;
        let schema = schema.map_err(|_| Failure::Interrupted)?;
        let mut request = transcript.request(STEP_TOKENS);
        request["response_format"] =
            json!({ "type": "json_schema", "json_schema": { "name": "step", "schema": schema } });
        let written = complete::<Assembler>(endpoint, tally, request, None).await?.text;
        let step: Value = serde_json::from_str(&written).map_err(|_| Failure::Nonsense)?;
        let tool = step["tool"].as_str().ok_or(Failure::Nonsense)?;
        extras.insert(STEP.to_owned(), written.as_str().into());
        if tool != REPLY {
            let arguments = step.get("arguments").map(Value::to_string).unwrap_or_default();
            let call = Call { id: Call::new_id(), tool: tool.to_owned(), arguments, ..Call::default() };
            return Ok(Reply { calls: vec![call], extras, ..Reply::default() });
        }
        transcript.choose_to_reply(&written);
    }
    let text = complete::<Assembler>(endpoint, tally, transcript.request(ANSWER_TOKENS), Some(text)).await?.text;
    Ok(Reply { text, extras, ..Reply::default() })
}

pub fn request(system: &System, messages: &[Message]) -> Value {
    Transcript::new(system, messages).request(STEP_TOKENS)
}

pub async fn warm_up(endpoint: &Endpoint, system: &System) {
    let mut transcript = Transcript::new(system, &[]);
    transcript.push("user", "Hello");
    // One token is enough, so the reply always counts as cut.
    _ = complete::<Assembler>(endpoint, &Tally::default(), transcript.request(1), None).await;
}

/// Spaced the way models write JSON.
fn step(want: Want, tool: &str, arguments: &str) -> String {
    let arguments = if tool == REPLY { String::new() } else { format!(r#", "arguments": {arguments}"#) };
    format!(r#"{{"wants": "{}", "tool": "{tool}"{arguments}}}"#, want.name())
}

/// The conversation as plain user and assistant messages. A message, once sent, is always sent the same way again,
/// so a local server never reads it twice.
struct Transcript {
    messages: Vec<Value>,
    question: String,
    focus: Focus,
    awaits_answer: bool,
}

impl Transcript {
    fn new(system: &System, messages: &[Message]) -> Self {
        let mut transcript =
            Self { messages: Vec::new(), question: String::new(), focus: Focus::View, awaits_answer: false };
        transcript.push("system", &system.text(&teaching::lesson(system)));
        messages.iter().for_each(|message| transcript.add(message));
        transcript
    }

    fn add(&mut self, message: &Message) {
        match message {
            Message::User { text, question, focus } => {
                self.push("user", text);
                (self.question, self.focus, self.awaits_answer) = (question.clone(), *focus, false);
            }
            Message::Assistant(reply) => {
                // Another model's reply has no step.
                let written = reply.extras.get(STEP).and_then(Value::as_str);
                let written = written.map_or_else(|| step(Want::Chat, REPLY, ""), str::to_owned);
                if !reply.calls.is_empty() {
                    return self.push("assistant", &written);
                }
                if !self.awaits_answer {
                    self.choose_to_reply(&written);
                }
                self.push("assistant", &reply.text);
            }
            Message::Result(result) => {
                self.push("user", &wording::result(result, &self.question));
                self.awaits_answer = result.read.is_some();
            }
        }
    }

    fn choose_to_reply(&mut self, step: &str) {
        self.push("assistant", step);
        self.push("user", &wording::ask_for_reply(&self.question, step.contains(Want::OpenNote.name())));
    }

    fn push(&mut self, role: &str, content: &str) {
        self.messages.push(json!({ "role": role, "content": content }));
    }

    fn request(&self, max_tokens: u32) -> Value {
        json!({ "messages": self.messages, "temperature": 0, "max_tokens": max_tokens })
    }
}
