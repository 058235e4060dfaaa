//! Talking to a model, in three wire formats. Nothing here knows the store or what the tools do.

mod backoff;
mod completions;
mod degenerate_output;
mod errors;
mod http;
mod message;
mod messages;
mod responses;
mod stream;
mod usage;

use std::time::Duration;

use domain::{Failure, ToolMode};
pub use message::{Call, Message, Prompt, Reply, ToolDefinition};
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;
pub use usage::Usage;

use self::{degenerate_output::is_an_answer, stream::complete};

/// Gets a reply's words as they arrive.
pub type Listener = UnboundedSender<String>;

#[derive(Clone)]
pub struct ModelSettings {
    pub protocol: Protocol,
    /// Up to and without the protocol's own path.
    pub base_url: String,
    pub model: String,
    pub api_key: Option<String>,
    pub tool_mode: ToolMode,
    /// How long the model may stay silent.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    ChatCompletions,
    /// OpenAI's.
    Responses,
    /// Anthropic's.
    Messages,
}

/// A request for a few tokens, with no tools and no thinking. Only over Chat Completions.
pub struct Brief<'a> {
    pub system: &'a str,
    /// Earlier requests, each with its reply.
    pub examples: &'a [(&'a str, &'a str)],
    pub user: &'a str,
    /// Of the JSON that the reply must be.
    pub schema: Option<Value>,
    pub max_tokens: u32,
}

pub struct Model {
    endpoint: http::Endpoint,
}

impl Model {
    pub fn new(mut settings: ModelSettings) -> domain::Result<Self> {
        if settings.tool_mode == ToolMode::Guided {
            settings.protocol = Protocol::ChatCompletions;
        }
        Ok(Self { endpoint: http::Endpoint::new(settings)? })
    }

    pub fn name(&self) -> &str {
        &self.endpoint.settings.model
    }

    pub(crate) fn host(&self) -> &str {
        self.endpoint.host()
    }

    pub(crate) fn is_on_this_machine(&self) -> bool {
        self.endpoint.is_loopback
    }

    pub(crate) fn tool_mode(&self) -> ToolMode {
        self.endpoint.settings.tool_mode
    }

    /// Every model that its server offers.
    pub(crate) async fn siblings(&self) -> Result<Vec<String>, Failure> {
        self.endpoint.models().await
    }

    /// Changes when the model, its instructions or its tools do.
    pub(crate) fn identity(&self, prompt: Prompt) -> String {
        let ModelSettings { model, protocol, tool_mode, .. } = &self.endpoint.settings;
        format!("{} {model} {protocol:?} {tool_mode:?} {:x}", self.host(), prompt.fingerprint())
    }

    /// In bytes.
    pub(crate) fn size(&self, prompt: Prompt) -> usize {
        usage::size(&self.request(prompt))
    }

    /// The model's next reply. Words meant for the user also go to `text` as they arrive.
    pub(crate) async fn reply(&self, prompt: Prompt<'_>, usage: &Usage, text: Listener) -> Result<Reply, Failure> {
        let reply = self.complete(self.request(prompt), usage, Some(&text)).await?;
        // A model may have nothing to add to what its calls did.
        let is_done = reply.is_empty() && matches!(prompt.messages.last(), Some(Message::Result { .. }));
        let makes_sense = is_done || !reply.calls.is_empty() || is_an_answer(&reply.text, prompt.tools);
        if makes_sense { Ok(reply) } else { Err(Failure::Nonsense) }
    }

    /// One request with no tools and no conversation.
    pub(crate) async fn write(&self, instruction: &str, text: &str, usage: &Usage) -> Result<String, Failure> {
        let user = json!({ "role": "user", "content": text });
        let request = match self.endpoint.settings.protocol {
            Protocol::ChatCompletions => json!({ "messages": [{ "role": "system", "content": instruction }, user] }),
            Protocol::Responses => json!({ "instructions": instruction, "input": [user], "store": false }),
            Protocol::Messages => {
                json!({ "system": instruction, "messages": [user], "max_tokens": messages::MAX_TOKENS })
            }
        };
        sensible(self.complete(request, usage, None).await?)
    }

    pub(crate) async fn brief(&self, brief: Brief<'_>, usage: &Usage) -> Result<String, Failure> {
        sensible(self.complete(completions::brief(brief), usage, None).await?)
    }

    fn request(&self, prompt: Prompt) -> Value {
        match self.endpoint.settings.protocol {
            Protocol::ChatCompletions => completions::request(prompt, self.name()),
            Protocol::Responses => responses::request(prompt),
            Protocol::Messages => messages::request(prompt),
        }
    }

    async fn complete(&self, request: Value, usage: &Usage, text: Option<&Listener>) -> Result<Reply, Failure> {
        let endpoint = &self.endpoint;
        match endpoint.settings.protocol {
            Protocol::ChatCompletions => complete::<completions::Assembler>(endpoint, usage, request, text).await,
            Protocol::Responses => complete::<responses::Assembler>(endpoint, usage, request, text).await,
            Protocol::Messages => complete::<messages::Assembler>(endpoint, usage, request, text).await,
        }
    }
}

fn sensible(reply: Reply) -> Result<String, Failure> {
    Some(reply.text).filter(|text| is_an_answer(text, &[])).ok_or(Failure::Nonsense)
}
