//! What is sent to a model and what comes back, whatever the wire format. Conversations store replies as JSON, so a new
//! field needs a default.

use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Everything that one request gives a model to read.
#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
}

#[derive(Clone, Copy)]
pub struct ToolDefinition {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static Value,
}

#[derive(Clone, Debug)]
pub enum Message {
    User(String),
    Assistant(Reply),
    Result { call: String, content: String, is_error: bool },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    /// Fields that the provider wants back unchanged, such as its reasoning.
    pub extras: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub tool: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
    pub extras: Map<String, Value>,
}

impl Prompt<'_> {
    /// Of the system text and the tools. FNV-1a, because stored values must mean the same in every build.
    pub fn fingerprint(&self) -> u64 {
        let tools = self.tools.iter().map(|tool| format!("{}{}{}", tool.name, tool.description, tool.parameters));
        let all: String = [self.system.to_owned()].into_iter().chain(tools).collect();
        all.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

impl Reply {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty() && self.text.trim().is_empty()
    }
}

impl Call {
    pub fn new(tool: &str, arguments: &Value) -> Self {
        Self { id: Self::new_id(), tool: tool.to_owned(), arguments: arguments.to_string(), extras: Map::new() }
    }

    /// Mistral accepts only ids of nine letters and digits.
    pub fn new_id() -> String {
        Alphanumeric.sample_string(&mut rand::rng(), 9)
    }

    pub fn parse_arguments(&self) -> serde_json::Result<Value> {
        serde_json::from_str(if self.arguments.trim().is_empty() { "{}" } else { &self.arguments })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.tool == other.tool && self.parse_arguments().ok() == other.parse_arguments().ok()
    }
}
