//! Tools for models too small to call them natively.
//!
//! The model first picks a tool, or none, in JSON that the server holds to a schema. Once it has a result it is asked
//! for the answer in plain text, with the question repeated beside the result.

mod choices;
mod wording;

use domain::Failure;
use rand::distr::{Alphanumeric, SampleString};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
use tools::ToolContext;

use super::{Message, completions::Assembler, http::Endpoint, stream::complete};
use crate::{
    prompt::System,
    record::{Call, Reply},
};

/// The choice that calls no tool.
const REPLY: &str = "reply";
const STEP_TOKENS: u32 = 400;
const ANSWER_TOKENS: u32 = 2_000;

pub async fn reply(
    endpoint: &Endpoint,
    system: &System,
    messages: &[Message],
    tools: &ToolContext,
    text: &UnboundedSender<String>,
) -> Result<Reply, Failure> {
    let mut transcript = Transcript::new(system);
    messages.iter().for_each(|message| transcript.add(message));
    if !transcript.awaits_answer {
        let schema = choices::schema(tools).await.map_err(|_| Failure::Interrupted)?;
        let mut request = transcript.request(STEP_TOKENS);
        request["response_format"] =
            json!({ "type": "json_schema", "json_schema": { "name": "step", "schema": schema } });
        let step: Value = serde_json::from_str(&complete::<Assembler>(endpoint, request, None).await?.text)
            .map_err(|_| Failure::Nonsense)?;
        let tool = step["tool"].as_str().ok_or(Failure::Nonsense)?;
        if tool != REPLY {
            let arguments = step.get("arguments").map(Value::to_string).unwrap_or_default();
            let id = Alphanumeric.sample_string(&mut rand::rng(), 9);
            return Ok(Reply {
                calls: vec![Call { id, tool: tool.to_owned(), arguments, ..Call::default() }],
                ..Reply::default()
            });
        }
        transcript.choose_to_reply();
    }
    let text = complete::<Assembler>(endpoint, transcript.request(ANSWER_TOKENS), Some(text)).await?.text;
    Ok(Reply { text, ..Reply::default() })
}

pub async fn warm_up(endpoint: &Endpoint, system: &System) {
    let mut transcript = Transcript::new(system);
    transcript.push("user", "Hello");
    // One token is enough, so the reply always counts as cut.
    _ = complete::<Assembler>(endpoint, transcript.request(1), None).await;
}

/// The conversation as plain user and assistant messages. A message, once sent, is always sent the same way again,
/// so a local server never reads it twice.
struct Transcript {
    messages: Vec<Value>,
    question: String,
    awaits_answer: bool,
}

impl Transcript {
    fn new(system: &System) -> Self {
        let mut transcript = Self { messages: Vec::new(), question: String::new(), awaits_answer: false };
        transcript.push("system", &system.text(&wording::catalogue(system.tools())));
        transcript
    }

    fn add(&mut self, message: &Message) {
        match message {
            Message::User { text, question } => {
                self.push("user", text);
                (self.question, self.awaits_answer) = (question.clone(), false);
            }
            Message::Assistant(reply) => match reply.calls.first() {
                Some(call) => {
                    let arguments: Value = serde_json::from_str(&call.arguments).unwrap_or(json!({}));
                    self.push("assistant", &json!({ "tool": call.tool, "arguments": arguments }).to_string());
                }
                None => {
                    if !self.awaits_answer {
                        self.choose_to_reply();
                    }
                    self.push("assistant", &reply.text);
                }
            },
            Message::Result(result) => {
                self.push("user", &wording::result(result, &self.question));
                self.awaits_answer = result.read.is_some();
            }
        }
    }

    fn choose_to_reply(&mut self) {
        self.push("assistant", &json!({ "tool": REPLY }).to_string());
        self.push("user", &wording::ask_for_answer(&self.question, ""));
    }

    fn push(&mut self, role: &str, content: &str) {
        self.messages.push(json!({ "role": role, "content": content }));
    }

    fn request(&self, max_tokens: u32) -> Value {
        json!({ "messages": self.messages, "temperature": 0, "max_tokens": max_tokens })
    }
}
