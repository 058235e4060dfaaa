//! Talking to a model. There are three wire formats. Over Chat Completions, tools can also be called in guided steps.

mod completions;
mod guided;
mod http;
mod messages;
mod responses;
mod sense;
mod stream;
mod tally;

use std::time::Duration;

use domain::{Failure, ToolMode};
use serde_json::{Value, json};
pub use tally::Tally;
use tokio::sync::mpsc::UnboundedSender;
use tools::ToolContext;

use self::stream::complete;
use crate::{
    prompt::System,
    record::{Reply, ToolResult},
};

const LINKS: &str = "To link to a note, write [its title](note:ID).";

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

#[derive(Clone, Debug)]
pub enum Message {
    /// `text` is the `question` with the screen sentences before it.
    User {
        text: String,
        question: String,
        focus: Focus,
    },
    Assistant(Reply),
    Result(ToolResult),
}

/// What a message is most likely about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    View,
    Selection,
    /// Its sentences give a note's text.
    Note,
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

    /// Every model that its server offers.
    pub(crate) async fn siblings(&self) -> Result<Vec<String>, Failure> {
        self.endpoint.models().await
    }

    /// Changes when the model, its instructions or its tools do.
    pub(crate) fn identity(&self, system: &System) -> String {
        let ModelSettings { model, protocol, tool_mode, .. } = &self.endpoint.settings;
        format!("{} {model} {protocol:?} {tool_mode:?} {:x}", self.host(), system.fingerprint())
    }

    /// The bytes of prompt past which a conversation is summarised without waiting to be refused.
    pub(crate) fn room(&self) -> usize {
        if self.is_guided() { 36_000 } else { 400_000 }
    }

    /// The bytes of the prompt that these messages make.
    pub(crate) fn size(&self, system: &System, messages: &[Message]) -> usize {
        tally::size(&match self.is_guided() {
            true => guided::request(system, messages),
            false => self.request(system, messages),
        })
    }

    /// The most bytes that one reply may send. A guided one can take two requests.
    pub(crate) fn cost(&self, system: &System, messages: &[Message]) -> usize {
        self.size(system, messages) * if self.is_guided() { 2 } else { 1 }
    }

    /// The model's next reply. Words meant for the user also go to `text` as they arrive.
    pub(crate) async fn reply(
        &self,
        system: &System,
        messages: &[Message],
        tools: &ToolContext,
        tally: &Tally,
        text: UnboundedSender<String>,
    ) -> Result<Reply, Failure> {
        let reply = match self.is_guided() {
            true => guided::reply(&self.endpoint, tally, system, messages, tools, &text).await?,
            false => self.complete(self.request(system, messages), tally, Some(&text)).await?,
        };
        if reply.calls.is_empty() && !sense::is_an_answer(&reply.text) { Err(Failure::Nonsense) } else { Ok(reply) }
    }

    /// One request with no tools and no conversation.
    pub(crate) async fn write(&self, instruction: &str, text: &str, tally: &Tally) -> Result<String, Failure> {
        let user = json!({ "role": "user", "content": text });
        let request = match self.endpoint.settings.protocol {
            Protocol::ChatCompletions => json!({ "messages": [{ "role": "system", "content": instruction }, user] }),
            Protocol::Responses => json!({ "instructions": instruction, "input": [user], "store": false }),
            Protocol::Messages => {
                json!({ "system": instruction, "messages": [user], "max_tokens": messages::MAX_TOKENS })
            }
        };
        Some(self.complete(request, tally, None).await?.text)
            .filter(|text| sense::is_an_answer(text))
            .ok_or(Failure::Nonsense)
    }

    pub(crate) async fn warm_up(&self, system: &System) {
        if self.is_guided() {
            guided::warm_up(&self.endpoint, system).await;
        }
    }

    fn is_guided(&self) -> bool {
        self.endpoint.settings.tool_mode == ToolMode::Guided
    }

    fn request(&self, system: &System, messages: &[Message]) -> Value {
        match self.endpoint.settings.protocol {
            Protocol::ChatCompletions => completions::request(system, messages),
            Protocol::Responses => responses::request(system, messages),
            Protocol::Messages => messages::request(system, messages),
        }
    }

    async fn complete(
        &self,
        request: Value,
        tally: &Tally,
        text: Option<&UnboundedSender<String>>,
    ) -> Result<Reply, Failure> {
        let endpoint = &self.endpoint;
        match endpoint.settings.protocol {
            Protocol::ChatCompletions => complete::<completions::Assembler>(endpoint, tally, request, text).await,
            Protocol::Responses => complete::<responses::Assembler>(endpoint, tally, request, text).await,
            Protocol::Messages => complete::<messages::Assembler>(endpoint, tally, request, text).await,
        }
    }
}
