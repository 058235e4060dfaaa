//! The Chat Completions format, which most servers speak.

mod reply;

pub use reply::Assembler;
use serde_json::{Map, Value, json};

use super::{LINKS, Message};
use crate::{prompt::System, record::Call};

/// Sets neither a temperature nor a token limit: each is refused by some current model.
pub fn request(system: &System, messages: &[Message]) -> Value {
    let tools = system.tools().map(|tool| {
        json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": tool.parameters } })
    });
    let system = json!({ "role": "system", "content": system.text(LINKS) });
    let messages: Value = [system].into_iter().chain(messages.iter().map(wire)).collect();
    json!({ "messages": messages, "tools": tools.collect::<Value>() })
}

fn wire(message: &Message) -> Value {
    match message {
        Message::User { text, .. } => json!({ "role": "user", "content": text }),
        Message::Result(result) => json!({ "role": "tool", "tool_call_id": result.call, "content": result.content }),
        Message::Assistant(reply) => {
            let mut message =
                json!({ "role": "assistant", "content": Some(&reply.text).filter(|text| !text.is_empty()) });
            if !reply.calls.is_empty() {
                message["tool_calls"] = reply.calls.iter().map(wire_call).collect();
            }
            with_extras(message, &reply.extras)
        }
    }
}

fn wire_call(call: &Call) -> Value {
    // Servers parse the arguments of earlier calls, and refuse the request if they cannot.
    let readable = serde_json::from_str::<Map<String, Value>>(&call.arguments).is_ok();
    let function = json!({ "name": call.tool, "arguments": if readable { &call.arguments } else { "{}" } });
    with_extras(json!({ "id": call.id, "type": "function", "function": function }), &call.extras)
}

fn with_extras(mut object: Value, extras: &Map<String, Value>) -> Value {
    extras.iter().for_each(|(key, value)| object[key] = value.clone());
    object
}
