//! Puts a streamed reply together. Compatible servers each bend the format, so this takes whatever it can read.

use domain::Failure;
use serde_json::Value;

use crate::provider::{Call, Reply, stream::Assemble};

#[derive(Default)]
pub struct Assembler {
    reply: Reply,
    /// The `index` that each call came with.
    indexes: Vec<Option<u64>>,
    /// All the content so far, a leading think block included.
    content: String,
    finish_reason: Option<String>,
    heard: bool,
}

impl Assemble for Assembler {
    fn add(&mut self, chunk: &Value) {
        let choice = &chunk["choices"][0];
        self.heard |= !choice.is_null();
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some(more) = delta["reasoning_content"].as_str()
            && let Value::String(kept) = self.reply.extras.entry("reasoning_content").or_insert("".into())
        {
            kept.push_str(more);
        }
        if let Some(more) = delta["reasoning_details"].as_array().filter(|more| !more.is_empty())
            && let Value::Array(kept) = self.reply.extras.entry("reasoning_details").or_insert(Value::Array(Vec::new()))
        {
            more.iter().for_each(|piece| add_reasoning(kept, piece));
        }
        delta["tool_calls"].as_array().into_iter().flatten().for_each(|part| self.add_to_call(part));
        match &delta["content"] {
            Value::String(text) => self.content.push_str(text),
            Value::Array(parts) => self.content.extend(parts.iter().filter_map(|part| part["text"].as_str())),
            _ => {}
        }
        let words = after_thinking(&self.content).get(self.reply.text.len()..).unwrap_or_default();
        self.reply.text.push_str(words);
    }

    fn text(&self) -> &str {
        &self.reply.text
    }

    fn written(&self) -> &str {
        &self.content
    }

    fn finish(self, closed: bool) -> Result<Reply, Failure> {
        match self.finish_reason.as_deref() {
            _ if !self.heard => Err(Failure::Nonsense),
            Some("length" | "content_filter" | "error") => Err(Failure::Cut),
            None if !closed => Err(Failure::Cut),
            _ => Ok(self.reply),
        }
    }
}

impl Assembler {
    /// A new id starts a call. Otherwise a part belongs to the call with its index, or else to the latest.
    fn add_to_call(&mut self, part: &Value) {
        let id = part["id"].as_str().filter(|id| !id.is_empty());
        let name = part["function"]["name"].as_str().filter(|name| !name.is_empty());
        let index = part["index"].as_u64();
        let calls = &mut self.reply.calls;
        let known = match (id, index) {
            (Some(id), _) => calls.iter().rposition(|call| call.id == id),
            (None, Some(_)) => self.indexes.iter().rposition(|other| *other == index),
            (None, None) => calls.len().checked_sub(1).filter(|_| name.is_none()),
        };
        let position = known.unwrap_or_else(|| {
            let id = id.map_or_else(Call::new_id, str::to_owned);
            calls.push(Call { id, ..Call::default() });
            self.indexes.push(index);
            calls.len() - 1
        });
        let call = &mut calls[position];
        if let Some(name) = name {
            name.clone_into(&mut call.tool);
        }
        match &part["function"]["arguments"] {
            Value::Null => {}
            Value::String(fragment) => call.arguments.push_str(fragment),
            whole => call.arguments = whole.to_string(),
        }
        if let Some(extra) = part.get("extra_content") {
            call.extras.insert("extra_content".to_owned(), extra.clone());
        }
    }
}

/// OpenRouter streams a block of reasoning in pieces that share an index, and takes it back only whole.
fn add_reasoning(blocks: &mut Vec<Value>, piece: &Value) {
    let continues = |block: &&mut Value| {
        let is_prose = piece["type"] == "reasoning.text" || piece["type"] == "reasoning.summary";
        is_prose && block["type"] == piece["type"] && block["index"] == piece["index"]
    };
    let (Some(block), Some(fields)) = (blocks.last_mut().filter(continues), piece.as_object()) else {
        return blocks.push(piece.clone());
    };
    for (name, value) in fields {
        match (&mut block[name], value) {
            (Value::String(so_far), Value::String(more)) if name == "text" || name == "summary" => {
                so_far.push_str(more)
            }
            (known, _) if known.is_null() || *known == "" => *known = value.clone(),
            _ => {}
        }
    }
}

/// Local servers often pass a model's thinking through, as a block before its answer.
fn after_thinking(content: &str) -> &str {
    let content = content.trim_start();
    match content.strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer.trim_start()),
        None if "<think>".starts_with(content) => "",
        None => content,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn assemble(deltas: &[Value], reason: Option<&str>, closed: bool) -> Result<Reply, Failure> {
        let mut assembler = Assembler::default();
        deltas.iter().for_each(|delta| assembler.add(&json!({ "choices": [{ "delta": delta }] })));
        assembler.add(&json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }));
        assembler.finish(closed)
    }

    fn calls(parts: &[Value]) -> Vec<(String, String)> {
        let deltas: Vec<_> = parts.iter().map(|part| json!({ "tool_calls": [part] })).collect();
        let reply = assemble(&deltas, Some("stop"), true).unwrap();
        assert!(reply.calls.iter().all(|call| !call.id.is_empty()));
        reply.calls.into_iter().map(|call| (call.tool, call.arguments)).collect()
    }

    #[test]
    fn calls_are_told_apart_however_a_server_marks_them() {
        let expected = [("a".to_owned(), "{\"x\":1}".to_owned()), ("b".to_owned(), "{}".to_owned())];
        let interleaved = [
            json!({ "index": 0, "id": "1", "function": { "name": "a", "arguments": "{\"x\"" } }),
            json!({ "index": 1, "id": "2", "function": { "name": "b", "arguments": "{}" } }),
            json!({ "index": 0, "function": { "arguments": ":1}" } }),
        ];
        let all_index_zero = [
            json!({ "index": 0, "id": "1", "function": { "name": "a", "arguments": "{\"x\":1}" } }),
            json!({ "index": 0, "id": "2", "function": { "name": "b", "arguments": "{}" } }),
        ];
        let unmarked = [
            json!({ "function": { "name": "a", "arguments": "{\"x\"" } }),
            json!({ "function": { "arguments": ":1}" } }),
            json!({ "function": { "name": "b", "arguments": {} } }),
        ];
        for parts in [&interleaved[..], &all_index_zero, &unmarked] {
            assert_eq!(calls(parts), expected);
        }
    }

    #[test]
    fn thinking_stays_out_of_the_answer() {
        let pieces = ["<thi", "nk>hm", "m</think>\n", "\nHel"].map(|piece| json!({ "content": piece }));
        let parts = json!({ "content": [{ "type": "thinking", "thinking": [] }, { "type": "text", "text": "lo" }] });
        assert_eq!(assemble(&[&pieces[..], &[parts]].concat(), Some("stop"), true).unwrap().text, "Hello");
    }

    #[test]
    fn a_cut_reply_is_never_acted_on() {
        let call = [json!({ "tool_calls": [{ "id": "1", "function": { "name": "a" } }] })];
        assert_eq!(assemble(&call, Some("length"), true), Err(Failure::Cut));
        assert_eq!(assemble(&call, None, false), Err(Failure::Cut));
        assert!(assemble(&call, Some("tool_calls"), false).is_ok());
    }
}
