//! The Chat Completions format, which most servers speak.

mod reply;

pub use reply::Assembler;
use serde_json::{Map, Value, json};

use super::{Brief, Call, Message, Prompt};

/// Sets neither a temperature nor a token limit: each is refused by some current model.
pub fn request(Prompt { system, tools, messages }: Prompt, model: &str) -> Value {
    let tools = tools.iter().map(|tool| {
        json!({ "type": "function", "function": { "name": tool.name, "description": tool.description, "parameters": tool.parameters } })
    });
    let system = json!({ "role": "system", "content": system });
    let messages: Value = [system].into_iter().chain(messages.iter().map(wire)).collect();
    let mut request = json!({ "messages": messages, "tools": tools.collect::<Value>() });
    // OpenRouter's name for Claude, which caches only when it is asked to.
    if model.trim_start_matches('~').starts_with("anthropic/") {
        request["cache_control"] = json!({ "type": "ephemeral" });
    }
    request
}

pub fn brief(Brief { system, examples, user, schema, max_tokens }: Brief) -> Value {
    let examples = examples.iter().flat_map(|&(request, reply)| [("user", request), ("assistant", reply)]);
    let messages = [("system", system)].into_iter().chain(examples).chain([("user", user)]);
    let mut request = json!({
        "messages": messages.map(|(role, content)| json!({ "role": role, "content": content })).collect::<Value>(),
        "temperature": 0,
        "max_tokens": max_tokens,
        // Thinking would use up those tokens.
        "reasoning_effort": "none",
    });
    if let Some(schema) = schema {
        request["response_format"] =
            json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": schema } });
    }
    request
}

fn wire(message: &Message) -> Value {
    match message {
        Message::User(text) => json!({ "role": "user", "content": text }),
        Message::Result { call, content, .. } => json!({ "role": "tool", "tool_call_id": call, "content": content }),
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
