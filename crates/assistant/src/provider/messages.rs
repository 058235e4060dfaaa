//! Anthropic's Messages format.

use std::collections::BTreeMap;

use domain::Failure;
use serde_json::{Map, Value, json};

use super::{Call, Message, Prompt, Reply, stream::Assemble};

pub const VERSION: &str = "2023-06-01";
/// The format needs a limit, and thinking counts towards it.
pub const MAX_TOKENS: u32 = 16_000;
/// Where a reply keeps its blocks, which go back as they came.
const BLOCKS: &str = "content";

pub fn request(Prompt { system, tools, messages }: Prompt) -> Value {
    let tools = tools
        .iter()
        .map(|tool| json!({ "name": tool.name, "description": tool.description, "input_schema": tool.parameters }));
    // The results of one reply's calls must all be in one message.
    let turns =
        messages.chunk_by(|a, b| matches!((a, b), (Message::Result { .. }, Message::Result { .. }))).map(|run| {
            let role = if matches!(run[0], Message::Assistant(_)) { "assistant" } else { "user" };
            json!({ "role": role, "content": run.iter().flat_map(blocks).collect::<Value>() })
        });
    json!({
        "system": system,
        "messages": turns.collect::<Value>(),
        "tools": tools.collect::<Value>(),
        "max_tokens": MAX_TOKENS,
        "cache_control": { "type": "ephemeral" },
    })
}

fn blocks(message: &Message) -> Vec<Value> {
    match message {
        Message::Result { call, content, is_error } => {
            vec![json!({ "type": "tool_result", "tool_use_id": call, "content": content, "is_error": is_error })]
        }
        Message::Assistant(Reply { extras, .. }) if let Some(Value::Array(blocks)) = extras.get(BLOCKS) => {
            blocks.clone()
        }
        Message::User(text) | Message::Assistant(Reply { text, .. }) => {
            vec![json!({ "type": "text", "text": text })]
        }
    }
}

#[derive(Default)]
pub struct Assembler {
    text: String,
    /// By index, each with the JSON of its arguments so far.
    blocks: BTreeMap<u64, (Map<String, Value>, String)>,
    stop_reason: Option<String>,
    heard: bool,
}

impl Assemble for Assembler {
    fn add(&mut self, event: &Value) {
        let (index, delta) = (event["index"].as_u64().unwrap_or_default(), &event["delta"]);
        self.heard |= event["type"].is_string();
        match event["type"].as_str().unwrap_or_default() {
            "content_block_start" => self.start(index, &event["content_block"]),
            "content_block_delta" => self.extend(index, delta),
            "message_delta" => {
                self.stop_reason = delta["stop_reason"].as_str().map(str::to_owned).or(self.stop_reason.take())
            }
            // A server that does not stream sends this alone.
            "message" => {
                (0..)
                    .zip(event["content"].as_array().into_iter().flatten())
                    .for_each(|(index, block)| self.start(index, block));
                self.stop_reason = event["stop_reason"].as_str().map(str::to_owned);
            }
            _ => {}
        }
    }

    fn text(&self) -> &str {
        &self.text
    }

    fn finish(self, _: bool) -> Result<Reply, Failure> {
        let calls_stand = match self.stop_reason.as_deref() {
            _ if !self.heard => return Err(Failure::Nonsense),
            Some("tool_use") => true,
            Some("end_turn" | "stop_sequence") => false,
            Some("model_context_window_exceeded") => return Err(Failure::TooLong),
            _ => return Err(Failure::Cut),
        };
        let (mut calls, mut blocks) = (Vec::new(), Vec::new());
        for (block, written) in self.blocks.into_values() {
            let mut block = Value::from(block);
            let field = |name: &str| block[name].as_str().unwrap_or_default().to_owned();
            match field("type").as_str() {
                // The provider sends these, and refuses to take them back.
                "text" if field("text").trim().is_empty() => continue,
                "tool_use" if !calls_stand => return Err(Failure::Cut),
                "tool_use" => {
                    let arguments = if written.is_empty() { block["input"].to_string() } else { written };
                    calls.push(Call {
                        id: field("id"),
                        tool: field("name"),
                        arguments: arguments.clone(),
                        extras: Map::new(),
                    });
                    block["input"] = serde_json::from_str::<Map<_, _>>(&arguments).unwrap_or_default().into();
                }
                _ => {}
            }
            blocks.push(block);
        }
        Ok(Reply { text: self.text, calls, extras: Map::from_iter([(BLOCKS.to_owned(), blocks.into())]) })
    }
}

impl Assembler {
    fn start(&mut self, index: u64, block: &Value) {
        self.text += block["text"].as_str().unwrap_or_default();
        self.blocks.insert(index, (block.as_object().cloned().unwrap_or_default(), String::new()));
    }

    fn extend(&mut self, index: u64, delta: &Value) {
        let Some((block, arguments)) = self.blocks.get_mut(&index) else { return };
        *arguments += delta["partial_json"].as_str().unwrap_or_default();
        self.text += delta["text"].as_str().unwrap_or_default();
        for field in ["text", "thinking", "signature"] {
            if let Some(more) = delta[field].as_str()
                && let Value::String(so_far) = block.entry(field).or_insert("".into())
            {
                so_far.push_str(more);
            }
        }
    }
}
