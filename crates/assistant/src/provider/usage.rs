//! What a turn has sent to its model, and what that cost.

use domain::{Clipped, PromptPart};
use parking_lot::Mutex;
use serde_json::{Map, Value};

/// For a provider that reports nothing, and for a reply that was cut before it did.
const BYTES_PER_TOKEN: i64 = 4;
/// No server's context is this short, so a lower report counts something else, such as what was not cached.
const SHORTEST_CONTEXT: i64 = 1_000;
/// The fields of a request that a model reads, in the order in which it does.
const READ_FIELDS: [&str; 5] = ["system", "instructions", "tools", "messages", "input"];

#[derive(Default)]
pub struct Usage(Mutex<State>);

#[derive(Default)]
struct State {
    last_request: Value,
    /// Of each request that the provider accepted.
    costs: Vec<Cost>,
}

#[derive(Default)]
struct Cost {
    /// In bytes.
    sent: i64,
    written: i64,
    /// In tokens, as the provider reports them.
    input: Option<i64>,
    output: Option<i64>,
}

impl Usage {
    pub(super) fn sending(&self, request: &Value) {
        self.0.lock().last_request = request.clone();
    }

    pub(super) fn accepted(&self, request: &Value) {
        self.0.lock().costs.push(Cost { sent: size(request) as i64, ..Cost::default() });
    }

    /// The last request failed inside its stream, and costs nothing.
    pub(super) fn refused(&self) {
        self.0.lock().costs.pop();
    }

    /// Takes an event of any format, and the length of the reply so far.
    pub(super) fn heard(&self, event: &Value, written: usize) {
        let mut state = self.0.lock();
        let Some(cost) = state.costs.last_mut() else { return };
        cost.written = written as i64;
        for usage in [&event["usage"], &event["response"]["usage"], &event["message"]["usage"]] {
            let sum = |fields: &[&str]| {
                let counts = fields.iter().filter_map(|field| u32::try_from(usage[field].as_u64()?).ok());
                Some(counts.map(i64::from).sum()).filter(|sum: &i64| *sum > 0)
            };
            let input = sum(&["prompt_tokens"])
                .or_else(|| sum(&["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"]));
            cost.input = cost.input.max(input);
            cost.output = cost.output.max(sum(&["completion_tokens"]).or_else(|| sum(&["output_tokens"])));
        }
    }

    pub fn tokens(&self) -> i64 {
        let count = |reported: Option<i64>, bytes| reported.unwrap_or(bytes / BYTES_PER_TOKEN);
        self.0.lock().costs.iter().map(|cost| count(cost.input, cost.sent) + count(cost.output, cost.written)).sum()
    }

    /// A server that drops what does not fit reads far less than it was sent, or no more of a prompt that has grown.
    pub fn clipped(&self) -> Option<Clipped> {
        let state = self.0.lock();
        state.costs.iter().enumerate().find_map(|(index, cost)| {
            let (read, sent) = (cost.input.filter(|read| *read >= SHORTEST_CONTEXT)?, cost.sent / BYTES_PER_TOKEN);
            let before = index.checked_sub(1).map(|before| &state.costs[before]);
            let stalled = before.is_some_and(|before| cost.sent > before.sent + 200 && before.input == Some(read));
            (read * 5 < sent * 2 || stalled).then_some(Clipped { read, sent: sent.max(read + 100) })
        })
    }

    /// The last request: what the model reads, message by message, and then its other fields.
    pub fn prompt(&self) -> Vec<PromptPart> {
        let Value::Object(mut request) = self.0.lock().last_request.clone() else { return Vec::new() };
        let mut parts = Vec::new();
        for field in READ_FIELDS {
            match request.shift_remove(field) {
                Some(Value::Array(messages)) if field != "tools" => parts.extend(messages.into_iter().map(message)),
                Some(other) => parts.push(part(field, &other)),
                None => {}
            }
        }
        parts.push(part("settings", &request.into()));
        parts
    }
}

/// In bytes, of what a model reads.
pub(super) fn size(request: &Value) -> usize {
    READ_FIELDS.iter().filter_map(|field| request.get(field)).map(|value| value.to_string().len()).sum()
}

/// A message that is only text shows as that text.
fn message(message: Value) -> PromptPart {
    let mut fields = if let Value::Object(fields) = message { fields } else { Map::new() };
    let label = fields.shift_remove("role").or_else(|| fields.shift_remove("type")).unwrap_or_default();
    let content = match fields.get("content").filter(|_| fields.len() == 1) {
        Some(Value::Array(blocks)) if blocks.len() == 1 && blocks[0]["type"] == "text" => blocks[0]["text"].clone(),
        Some(content) => content.clone(),
        None => fields.into(),
    };
    part(label.as_str().unwrap_or_default(), &content)
}

fn part(label: &str, value: &Value) -> PromptPart {
    PromptPart { label: label.to_owned(), text: value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each request has that many bytes, and its reply those events.
    fn usage(requests: &[(usize, &[Value])]) -> Usage {
        let usage = Usage::default();
        for (bytes, events) in requests {
            usage.accepted(&json!({ "input": "x".repeat(bytes - 2), "response_format": "is not read" }));
            events.iter().for_each(|event| usage.heard(event, 40));
        }
        usage
    }

    #[test]
    fn tokens_are_read_from_each_format_or_else_estimated() {
        let anthropic = json!({ "input_tokens": 5, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 100, "output_tokens": 1 });
        let cases = [
            (vec![json!({ "usage": null }), json!({ "usage": { "prompt_tokens": 90, "completion_tokens": 7 } })], 97),
            (vec![json!({ "response": { "usage": { "input_tokens": 80, "output_tokens": 3 } } })], 83),
            (vec![json!({ "message": { "usage": anthropic } }), json!({ "usage": { "output_tokens": 9 } })], 134),
            (vec![json!({ "usage": { "prompt_tokens": 0, "completion_tokens": -4 } })], 110),
        ];
        for (events, expected) in cases {
            assert_eq!(usage(&[(400, &events)]).tokens(), expected, "{events:?}");
        }
    }

    #[test]
    fn a_short_context_shows_in_what_the_server_reports() {
        let read = |tokens| [json!({ "usage": { "prompt_tokens": tokens } })];
        assert_eq!(usage(&[(18_000, &read(4_200)), (19_000, &read(4_500))]).clipped(), None);
        assert_eq!(usage(&[(18_000, &read(30))]).clipped(), None);
        assert_eq!(
            usage(&[(18_000, &read(4_096)), (19_000, &read(4_096))]).clipped(),
            Some(Clipped { read: 4_096, sent: 4_750 })
        );
        assert_eq!(usage(&[(80_000, &read(4_096))]).clipped(), Some(Clipped { read: 4_096, sent: 20_000 }));
    }
}
