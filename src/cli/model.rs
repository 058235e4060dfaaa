//! The settings that choose the assistant's model.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use assistant::{Model, ModelSettings, Protocol, ToolMode};
use clap::Args;

use super::filled;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// compatible (the default), openai or anthropic. The last two have their own formats and base URLs.
    #[arg(long, env = "SIDELONG_LLM_PROVIDER", value_name = "NAME")]
    llm_provider: Option<String>,
    /// The model's server, such as http://127.0.0.1:11434/v1.
    #[arg(long, env = "SIDELONG_LLM_BASE_URL", hide_env_values = true, value_name = "URL")]
    llm_base_url: Option<String>,
    /// The model's name on that server.
    #[arg(long, env = "SIDELONG_LLM_MODEL", value_name = "NAME")]
    llm_model: Option<String>,
    /// Better given in the environment, where other users cannot see it.
    #[arg(long, env = "SIDELONG_LLM_API_KEY", hide_env_values = true, value_name = "KEY")]
    llm_api_key: Option<String>,
    /// native (the default), or guided for small models.
    #[arg(long, env = "SIDELONG_LLM_TOOL_MODE", value_name = "MODE")]
    llm_tool_mode: Option<String>,
    /// How long the model may stay silent.
    #[arg(long, env = "SIDELONG_LLM_TIMEOUT", default_value_t = 300, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    llm_timeout: u64,
}

impl Options {
    /// `None` when no model is set up. Half a set-up is an error.
    pub fn model(self) -> Result<Option<Model>> {
        let (protocol, preset) = match filled(self.llm_provider).as_deref() {
            None | Some("compatible") => (Protocol::ChatCompletions, None),
            Some("openai") => (Protocol::Responses, Some("https://api.openai.com/v1".to_owned())),
            Some("anthropic") => (Protocol::Messages, Some("https://api.anthropic.com/v1".to_owned())),
            Some(other) => bail!("SIDELONG_LLM_PROVIDER is \"{other}\"; choose compatible, openai or anthropic"),
        };
        let tool_mode = match filled(self.llm_tool_mode).as_deref() {
            None | Some("native") => ToolMode::Native,
            Some("guided") => ToolMode::Guided,
            Some(other) => bail!("SIDELONG_LLM_TOOL_MODE is \"{other}\"; choose native or guided"),
        };
        let (base_url, model) = match (filled(self.llm_base_url).or(preset), filled(self.llm_model)) {
            (Some(base_url), Some(model)) => (base_url, model),
            (None, None) => return Ok(None),
            (Some(_), None) => bail!("set SIDELONG_LLM_MODEL to the name of the model to use"),
            (None, Some(_)) => bail!("set SIDELONG_LLM_BASE_URL to the address of the server that has the model"),
        };
        let (api_key, timeout) = (filled(self.llm_api_key), Duration::from_secs(self.llm_timeout));
        Model::new(ModelSettings { protocol, base_url, model, api_key, tool_mode, timeout })
            .map(Some)
            .map_err(|reason| anyhow!(reason))
    }
}
