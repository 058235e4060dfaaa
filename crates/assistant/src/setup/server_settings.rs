//! The flags and environment variables that fix the model.

use std::time::Duration;

use domain::{Provider, ToolMode};

use crate::provider::{Model, ModelSettings};

/// Each is the `SIDELONG_LLM_` setting of its name.
pub struct ServerSettings {
    pub provider: Option<String>,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub api_key: Option<String>,
    pub tool_mode: Option<String>,
    pub timeout: Duration,
}

impl ServerSettings {
    /// `None` when they name no model. Half a set-up is an error, which says what to set.
    pub fn model(self) -> Result<Option<Model>, String> {
        let provider = match self.provider.as_deref() {
            None | Some("compatible") => Provider::Compatible,
            Some("openai") => Provider::OpenAi,
            Some("anthropic") => Provider::Anthropic,
            Some(other) => {
                return Err(format!("SIDELONG_LLM_PROVIDER is \"{other}\"; choose compatible, openai or anthropic"));
            }
        };
        let tool_mode = match self.tool_mode.as_deref() {
            None | Some("native") => ToolMode::Native,
            Some("guided") => ToolMode::Guided,
            Some(other) => return Err(format!("SIDELONG_LLM_TOOL_MODE is \"{other}\"; choose native or guided")),
        };
        let preset = Some(provider.preset().1.to_owned()).filter(|url| !url.is_empty());
        let (base_url, model) = match (self.base_url.or(preset), self.model) {
            (Some(base_url), Some(model)) => (base_url, model),
            (None, None) => return Ok(None),
            (Some(_), None) => return Err("set SIDELONG_LLM_MODEL to the name of the model to use".into()),
            (None, Some(_)) => {
                return Err("set SIDELONG_LLM_BASE_URL to the address of the server that has the model".into());
            }
        };
        let Self { api_key, timeout, .. } = self;
        let settings =
            ModelSettings { protocol: super::models::protocol(provider), base_url, model, api_key, tool_mode, timeout };
        Model::new(settings).map(Some).map_err(|error| error.to_string())
    }
}
