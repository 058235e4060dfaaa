//! The settings that choose the model for search by meaning.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use embedder::{Endpoint, Hub, Source};
use search::Choice;
use url::Url;

use super::settings::non_empty;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The model for search by meaning: default, off, a name on Hugging Face, or a folder [default: as the switch in Settings says]
    #[arg(long, env = "SIDELONG_EMBEDDING_MODEL", value_name = "NAME")]
    embedding_model: Option<String>,
    /// An OpenAI-compatible server that runs that model instead, such as http://127.0.0.1:11434/v1.
    #[arg(long, env = "SIDELONG_EMBEDDING_BASE_URL", hide_env_values = true, value_name = "URL")]
    embedding_base_url: Option<String>,
    /// That server's key. Better given in the environment, where other users cannot see it.
    #[arg(long, env = "SIDELONG_EMBEDDING_API_KEY", hide_env_values = true, value_name = "KEY")]
    embedding_api_key: Option<String>,
    /// Hugging Face, or a mirror of it.
    #[arg(long, env = "HF_ENDPOINT", hide_env_values = true, value_name = "URL")]
    model_hub: Option<String>,
}

impl Options {
    /// Models are downloaded into `data_dir`.
    pub fn check(self, data_dir: Option<&Path>) -> Result<Choice> {
        let url = non_empty(self.model_hub).unwrap_or_else(|| "https://huggingface.co".to_owned());
        let hub = Hub { url, folder: data_dir.map(|folder| folder.join("models")).unwrap_or_default() };
        let source = match (non_empty(self.embedding_model).as_deref(), non_empty(self.embedding_base_url)) {
            (Some("off"), _) => return Ok(Choice::Off),
            (None, None) => return Ok(if data_dir.is_some() { Choice::Switch(hub) } else { Choice::Off }),
            (None | Some("default"), Some(_)) => {
                bail!("SIDELONG_EMBEDDING_BASE_URL needs the model's name in SIDELONG_EMBEDDING_MODEL")
            }
            (Some(model), Some(url)) => {
                let base_url = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
                let base_url = base_url.context("SIDELONG_EMBEDDING_BASE_URL must start with http:// or https://")?;
                Source::Endpoint(Endpoint {
                    base_url,
                    model: model.to_owned(),
                    api_key: non_empty(self.embedding_api_key),
                })
            }
            (Some("default"), None) => Source::Default,
            (Some(folder), None) if Path::new(folder).is_dir() => Source::Folder(PathBuf::from(folder).canonicalize()?),
            (Some(name), None) if is_hub_name(name) => Source::Hub(name.to_owned()),
            (Some(other), None) => {
                bail!("SIDELONG_EMBEDDING_MODEL is {other}, which is neither a folder nor a name such as owner/model")
            }
        };
        let downloads = matches!(source, Source::Default | Source::Hub(_));
        ensure!(
            data_dir.is_some() || !downloads,
            "there is no folder to download the embedding model to; set SIDELONG_DATA_DIR"
        );
        Ok(Choice::Fixed(source, hub))
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}
