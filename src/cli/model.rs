//! The settings that choose the assistant's model.

use std::{env, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Result, anyhow, bail};
use assistant::{LocalModel, Models, Secret, ServerSettings};
use clap::Args;
use domain::Provider;
use store::Store;

use super::settings::non_empty;

/// A file in the data folder, which is there while the local model is to start with the server.
pub const START_MARKER: &str = "start-local-model";
const SHORTEST_SECRET: usize = 16;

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
    /// That server's key. Better given in the environment, where other users cannot see it.
    #[arg(long, env = "SIDELONG_LLM_API_KEY", hide_env_values = true, value_name = "KEY")]
    llm_api_key: Option<String>,
    /// native (the default), or guided for small models.
    #[arg(long, env = "SIDELONG_LLM_TOOL_MODE", value_name = "MODE")]
    llm_tool_mode: Option<String>,
    /// How many seconds the model may stay silent [default: 300]
    #[arg(long, env = "SIDELONG_LLM_TIMEOUT", value_name = "SECONDS")]
    llm_timeout: Option<String>,
    /// Why the local model did not start, for the chat to say. The scripts set it.
    #[arg(long, env = "SIDELONG_LOCAL_MODEL_PROBLEM", value_name = "TEXT")]
    local_model_problem: Option<String>,
    /// The script that installs and runs the local model, or off [default: the one that was installed with this program]
    #[arg(long, env = "SIDELONG_LOCAL_MODEL_RUNNER", value_name = "PATH")]
    local_model_runner: Option<String>,
    /// Start the local model at once, as an admin can in the browser.
    #[arg(long, env = "SIDELONG_START_LOCAL_MODEL")]
    start_local_model: bool,
    /// Where to look for an Ollama to offer while there is no model, or off [default: http://127.0.0.1:11434/v1]
    #[arg(long, env = "SIDELONG_OLLAMA_URL", value_name = "URL")]
    ollama_url: Option<String>,
    /// Encrypts the key that an admin enters in the browser [default: secret.key in the data folder]
    #[arg(long, env = "SIDELONG_SECRET_KEY", hide_env_values = true, value_name = "SECRET")]
    secret_key: Option<String>,
}

impl Options {
    /// `data_dir` keeps the secret, unless one is given. Only a server starts the local model.
    pub fn check(self, data_dir: Option<PathBuf>, is_server: bool) -> Result<impl FnOnce(Store) -> Models> {
        let marker = data_dir.as_ref().map(|folder| folder.join(START_MARKER));
        let seconds = non_empty(self.llm_timeout).map_or(Some(300), |seconds| seconds.parse().ok());
        let Some(seconds @ 1..=86_400) = seconds else { bail!("SIDELONG_LLM_TIMEOUT must be from 1 to 86400 seconds") };
        let secret = match (non_empty(self.secret_key), data_dir) {
            (Some(secret), _) if secret.chars().count() < SHORTEST_SECRET => {
                bail!("SIDELONG_SECRET_KEY needs at least {SHORTEST_SECRET} characters")
            }
            (Some(secret), _) => Secret::Given(secret),
            (None, Some(folder)) => Secret::InFile(folder.join("secret.key")),
            (None, None) => Secret::Missing,
        };
        let timeout = Duration::from_secs(seconds);
        let settings = ServerSettings {
            provider: non_empty(self.llm_provider),
            base_url: non_empty(self.llm_base_url),
            model: non_empty(self.llm_model),
            api_key: non_empty(self.llm_api_key),
            tool_mode: non_empty(self.llm_tool_mode),
            timeout,
        };
        let fixed = settings.model().map_err(|reason| anyhow!(reason))?;
        let problem = non_empty(self.local_model_problem);
        let runner = non_empty(self.local_model_runner).map(PathBuf::from).or_else(installed_runner);
        let local = runner.filter(|path| path != "off").map(|path| Arc::new(LocalModel::new(path, marker, timeout)));
        let ollama = non_empty(self.ollama_url).unwrap_or_else(|| Provider::Ollama.preset().1.to_owned());
        Ok(move |store| {
            let is_wanted =
                |local: &&Arc<LocalModel>| self.start_local_model || (fixed.is_none() && local.was_running());
            local.iter().filter(|local| is_server && is_wanted(local)).for_each(LocalModel::start);
            let models = Models::new(store, fixed, secret, timeout).with_local_problem(problem);
            models.with_offers(local, Some(ollama).filter(|url| url != "off"))
        })
    }
}

fn installed_runner() -> Option<PathBuf> {
    let runner = env::current_exe().ok()?.parent()?.parent()?.join("libexec/sidelong/scripts/local-model/run");
    runner.exists().then_some(runner)
}
