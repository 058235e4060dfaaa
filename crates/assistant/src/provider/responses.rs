//! OpenAI's Responses format.

use domain::Failure;
use serde_json::{Map, Value, json};

use super::{Call, Message, Prompt, Reply, stream::Assemble};

/// Where a reply keeps its items, which go back as they came.
const ITEMS: &str = "output";

pub fn request(prompt: Prompt) -> Value {
    // Without `strict`, optional arguments can become required.
    let tools = prompt.tools.iter().map(|tool| {
        json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": tool.parameters, "strict": false })
    });
    json!({
        "instructions": prompt.system,
        "input": prompt.messages.iter().flat_map(items).collect::<Value>(),
        "tools": tools.collect::<Value>(),
        // By default the provider keeps the conversation.
        "store": false,
        "prompt_cache_key": format!("sidelong-{:x}", prompt.fingerprint()),
    })
}

fn items(message: &Message) -> Vec<Value> {
    match message {
        Message::User(text) => vec![json!({ "role": "user", "content": text })],
        Message::Result { call, content, .. } => {
            vec![json!({ "type": "function_call_output", "call_id": call, "output": content })]
        }
        Message::Assistant(reply) => match reply.extras.get(ITEMS).and_then(Value::as_array) {
            // Nothing is stored at the provider, so reasoning that came without its content cannot be found again.
            Some(items) => items
                .iter()
                .filter(|item| item["type"] != "reasoning" || item["encrypted_content"].is_string())
                .map(completed)
                .collect(),
            None => vec![json!({ "role": "assistant", "content": reply.text })],
        },
    }
}

/// Some servers leave out two lists that a request must have.
fn completed(item: &Value) -> Value {
    let mut item = item.clone();
    let parts = item.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten();
    for part in parts.filter(|part| part["type"] == "output_text").filter_map(Value::as_object_mut) {
        for list in ["annotations", "logprobs"] {
            part.entry(list).or_insert(json!([]));
        }
    }
    item
}

#[derive(Default)]
pub struct Assembler {
    text: String,
    /// How much of `text` belongs to messages that are done.
    settled: usize,
    items: Vec<Value>,
    status: Option<String>,
}

impl Assemble for Assembler {
    fn add(&mut self, event: &Value) {
        match event["type"].as_str() {
            Some("response.output_text.delta" | "response.refusal.delta") => {
                self.text += event["delta"].as_str().unwrap_or_default()
            }
            Some("response.output_item.done") => self.add_item(&event["item"]),
            Some("response.completed" | "response.incomplete" | "response.failed") => self.end(&event["response"]),
            None => self.end(event),
            Some(_) => {}
        }
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn finish(self, _: bool) -> Result<Reply, Failure> {
        match self.status.as_deref() {
            Some("completed") => {}
            None if self.text.is_empty() && self.items.is_empty() => return Err(Failure::Nonsense),
            _ => return Err(Failure::Cut),
        }
        let field = |item: &Value, name: &str| item[name].as_str().unwrap_or_default().to_owned();
        let calls = self.items.iter().filter(|item| item["type"] == "function_call").map(|item| Call {
            id: field(item, "call_id"),
            tool: field(item, "name"),
            arguments: field(item, "arguments"),
            extras: Map::new(),
        });
        Ok(Reply {
            text: self.text,
            calls: calls.collect(),
            extras: Map::from_iter([(ITEMS.to_owned(), self.items.into())]),
        })
    }
}

impl Assembler {
    fn add_item(&mut self, item: &Value) {
        if item["type"] == "message" {
            if self.text.len() == self.settled {
                let parts = item["content"].as_array().into_iter().flatten();
                self.text.extend(parts.filter_map(|part| part["text"].as_str().or(part["refusal"].as_str())));
            }
            self.text += "\n\n";
            self.settled = self.text.len();
        }
        self.items.push(item.clone());
    }

    /// A server that does not stream sends this alone.
    fn end(&mut self, response: &Value) {
        if self.items.is_empty() {
            response["output"].as_array().into_iter().flatten().for_each(|item| self.add_item(item));
        }
        self.status = response["status"].as_str().map(str::to_owned);
    }
}
