//! Talking to a model. There are three wire formats. Over Chat Completions, tools can also be called in guided steps.

mod completions;
mod guided;
mod http;
mod messages;
mod responses;
mod sense;
mod stream;

use std::time::Duration;

use domain::Failure;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolMode {
    Native,
    /// For small models: each step is a choice held to a JSON schema.
    Guided,
}

#[derive(Clone, Debug)]
pub enum Message {
    /// `text` is the `question` with the screen sentences before it.
    User {
        text: String,
        question: String,
    },
    Assistant(Reply),
    Result(ToolResult),
}

pub struct Model {
    endpoint: http::Endpoint,
}

impl Model {
    /// The error says what is wrong with the settings.
    pub fn new(mut settings: ModelSettings) -> Result<Self, String> {
        if settings.tool_mode == ToolMode::Guided {
            settings.protocol = Protocol::ChatCompletions;
        }
        Ok(Self { endpoint: http::Endpoint::new(settings)? })
    }

    pub fn name(&self) -> &str {
        &self.endpoint.settings.model
    }

    /// Changes when the model, its instructions or its tools do.
    pub(crate) fn identity(&self, system: &System) -> String {
        let ModelSettings { model, protocol, tool_mode, .. } = &self.endpoint.settings;
        format!("{} {model} {protocol:?} {tool_mode:?} {:x}", self.endpoint.host(), system.fingerprint())
    }

    /// The model's next reply. Words meant for the user also go to `text` as they arrive.
    pub(crate) async fn reply(
        &self,
        system: &System,
        messages: &[Message],
        tools: &ToolContext,
        text: UnboundedSender<String>,
    ) -> Result<Reply, Failure> {
        let (endpoint, listener) = (&self.endpoint, Some(&text));
        let reply = match (endpoint.settings.tool_mode, endpoint.settings.protocol) {
            (ToolMode::Guided, _) => guided::reply(endpoint, system, messages, tools, &text).await?,
            (_, Protocol::ChatCompletions) => {
                complete::<completions::Assembler>(endpoint, completions::request(system, messages), listener).await?
            }
            (_, Protocol::Responses) => {
                complete::<responses::Assembler>(endpoint, responses::request(system, messages), listener).await?
            }
            (_, Protocol::Messages) => {
                complete::<messages::Assembler>(endpoint, messages::request(system, messages), listener).await?
            }
        };
        if reply.calls.is_empty() && !sense::is_an_answer(&reply.text) { Err(Failure::Nonsense) } else { Ok(reply) }
    }

    pub(crate) async fn warm_up(&self, system: &System) {
        if self.endpoint.settings.tool_mode == ToolMode::Guided {
            guided::warm_up(&self.endpoint, system).await;
        }
    }
}
