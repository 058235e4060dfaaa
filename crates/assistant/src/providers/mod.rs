//! Talking to a model. Chat Completions is the one wire format, with tools called natively or in guided steps.

mod completions;
mod guided;
mod http;
mod native;
mod sense;
mod stream;

use std::time::Duration;

use domain::Failure;
use tokio::sync::mpsc::UnboundedSender;
use tools::ToolContext;

use crate::{
    prompt::System,
    record::{Reply, ToolResult},
};

#[derive(Clone)]
pub struct ModelSettings {
    /// Up to and without `/chat/completions`.
    pub base_url: String,
    pub model: String,
    pub api_key: Option<String>,
    pub tool_mode: ToolMode,
    /// How long the model may stay silent.
    pub timeout: Duration,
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
    pub fn new(settings: ModelSettings) -> Result<Self, String> {
        Ok(Self { endpoint: http::Endpoint::new(settings)? })
    }

    pub fn name(&self) -> &str {
        &self.endpoint.settings.model
    }

    /// Changes when the model or its instructions do. FNV-1a, because stored values must mean the same in every build.
    pub(crate) fn identity(&self, system: &System) -> String {
        let ModelSettings { model, tool_mode, .. } = &self.endpoint.settings;
        let hash = system
            .text("")
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        format!("{} {model} {tool_mode:?} {hash:x}", self.endpoint.host())
    }

    /// The model's next reply. Words meant for the user also go to `text` as they arrive.
    pub(crate) async fn reply(
        &self,
        system: &System,
        messages: &[Message],
        tools: &ToolContext,
        text: UnboundedSender<String>,
    ) -> Result<Reply, Failure> {
        let reply = match self.endpoint.settings.tool_mode {
            ToolMode::Native => native::reply(&self.endpoint, system, messages, &text).await?,
            ToolMode::Guided => guided::reply(&self.endpoint, system, messages, tools, &text).await?,
        };
        if reply.calls.is_empty() && !sense::is_an_answer(&reply.text) { Err(Failure::Nonsense) } else { Ok(reply) }
    }

    pub(crate) async fn warm_up(&self, system: &System) {
        if self.endpoint.settings.tool_mode == ToolMode::Guided {
            guided::warm_up(&self.endpoint, system).await;
        }
    }
}
