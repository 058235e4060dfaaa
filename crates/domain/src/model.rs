//! Choosing a model in the browser, and what came of trying it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Clipped, Failure};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelChoice {
    pub provider: Provider,
    pub base_url: String,
    pub name: String,
    pub tool_mode: ToolMode,
}

/// The models on the server's own machine that an admin can have with one click.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModelOffers {
    /// `None` where it cannot run.
    pub local: Option<LocalModelState>,
    /// Those of a running Ollama.
    pub ollama: Vec<ModelChoice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum LocalModelState {
    #[default]
    Off,
    /// In percent.
    Downloading(u8),
    Converting,
    Compiling,
    Starting,
    Running,
    Failed(String),
}

impl LocalModelState {
    pub fn is_on_its_way(&self) -> bool {
        !matches!(self, Self::Off | Self::Running | Self::Failed(_))
    }
}

/// What an admin has typed.
#[derive(Clone, Serialize, Deserialize)]
pub struct ModelDraft {
    pub choice: ModelChoice,
    /// Empty means the stored one, as long as the server is the same.
    pub key: String,
}

/// Without the key, so that it cannot end up in a log.
impl fmt::Debug for ModelDraft {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ModelDraft").finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    Mistral,
    Ollama,
    Compatible,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(sqlx::Type), sqlx(type_name = "text", rename_all = "snake_case"))]
pub enum ToolMode {
    Native,
    /// For small models: each step is a choice held to a JSON schema.
    Guided,
}

/// All that a browser is told of the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ModelSetUp {
    None,
    /// By the server's own settings, which the browser cannot change.
    Fixed {
        name: String,
        host: String,
    },
    Chosen {
        choice: ModelChoice,
        key: StoredKey,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StoredKey {
    None,
    Readable,
    /// It was encrypted with another secret.
    Unreadable,
}

/// The tasks question, asked on a scratch board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub verdict: Verdict,
    /// Sanitised HTML.
    pub answer: String,
    pub seconds: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Works,
    /// With the provider's own words.
    ToolsRefused(String),
    NoToolCall,
    WrongTool(String),
    SkippedCards,
    /// With the figures, if the server cut the prompt instead of refusing it.
    ContextTooShort(Option<Clipped>),
    Failed(Failure),
}

impl Provider {
    pub const ALL: [Self; 7] =
        [Self::OpenAi, Self::Anthropic, Self::Gemini, Self::OpenRouter, Self::Mistral, Self::Ollama, Self::Compatible];

    /// Its name and its usual base URL. Both are empty for a server that is merely compatible.
    pub fn preset(self) -> (&'static str, &'static str) {
        match self {
            Self::OpenAi => ("OpenAI", "https://api.openai.com/v1"),
            Self::Anthropic => ("Anthropic", "https://api.anthropic.com/v1"),
            Self::Gemini => ("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
            Self::OpenRouter => ("OpenRouter", "https://openrouter.ai/api/v1"),
            Self::Mistral => ("Mistral", "https://api.mistral.ai/v1"),
            Self::Ollama => ("Ollama", "http://127.0.0.1:11434/v1"),
            Self::Compatible => ("", ""),
        }
    }
}
