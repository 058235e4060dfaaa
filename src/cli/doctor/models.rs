use std::path::{Path, PathBuf};

use anyhow::Result;
use domain::Failure;
use embedder::{Embedder, Source};
use search::Choice;
use store::Store;

use super::finding::Finding::{self, *};
use crate::cli::{embedding, model};

pub async fn chat(options: model::Options, data_dir: Option<PathBuf>, store: Option<&Store>) -> Result<Finding> {
    let starts_local = data_dir.as_ref().is_some_and(|folder| folder.join(model::START_MARKER).exists());
    let (models, Some(store)) = (options.check(data_dir, false)?, store) else { return Ok(unchecked()) };
    let (found, fix) = match models(store.clone()).probe().await? {
        // Some servers add a tag or a prefix to the name that they take.
        Ok((name, host, listed)) if listed.iter().any(|other| other.contains(&name)) => {
            return Ok(Fine(format!("{name} at {host}. Settings can test how well it answers.")));
        }
        Ok((name, host, listed)) => {
            let some = listed.iter().take(5).map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ");
            let fix = format!("Choose another in Settings or with SIDELONG_LLM_MODEL. It lists: {some}");
            return Ok(Doubtful(format!("{host} does not list {name}"), fix));
        }
        Err(Failure::NoModel) if starts_local => {
            return Ok(Fine("the local one, which starts with the server".into()));
        }
        Err(Failure::NoModel) => {
            let fix = "An admin connects one in Settings, or set SIDELONG_LLM_BASE_URL and SIDELONG_LLM_MODEL.";
            return Ok(Doubtful("none, so the assistant can only list tasks".into(), fix.into()));
        }
        Err(Failure::KeyRefused) => {
            ("its server refused the key", "Enter a valid one in Settings, or in SIDELONG_LLM_API_KEY.")
        }
        Err(Failure::KeyUnreadable) => (
            "its key was stored under another secret",
            "Put the old secret.key or SIDELONG_SECRET_KEY back, or enter the key again in Settings.",
        ),
        Err(Failure::Unreachable | Failure::TooSlow) => {
            ("its server does not answer", "Start it, or correct the address in Settings or SIDELONG_LLM_BASE_URL.")
        }
        Err(_) => {
            let fix = "Check that the base URL is whole; most end in /v1. Then test the model in Settings.";
            return Ok(Doubtful("its server gave no list of models".into(), fix.into()));
        }
    };
    Ok(Wrong(found.into(), fix.into()))
}

pub async fn embeddings(
    options: embedding::Options,
    data_dir: Option<&Path>,
    store: Option<&Store>,
) -> Result<Finding> {
    let (source, hub) = match (options.check(data_dir)?, store) {
        (Choice::Fixed(source, hub), _) => (source, hub),
        (Choice::Switch(_), None) => return Ok(unchecked()),
        (Choice::Switch(hub), Some(store)) if store.searches_by_meaning().await? => (Source::Default, hub),
        _ => return Ok(Fine("off, so search goes by words alone".into())),
    };
    let fix = match source {
        Source::Endpoint(_) => "Check SIDELONG_EMBEDDING_BASE_URL, its key, and that its server has the model.",
        _ => "Set HF_ENDPOINT to a mirror, or SIDELONG_EMBEDDING_MODEL to another name, a folder or off.",
    };
    Ok(match Embedder::check(&source, &hub).await {
        Ok(Some(name)) => Fine(format!("{name} works")),
        Ok(None) => Fine("the server will download the model".into()),
        Err(error) => Wrong(format!("{error:#}"), fix.into()),
    })
}

fn unchecked() -> Finding {
    Doubtful(
        "not checked".into(),
        "Its settings are in the database. Run this again once `sidelong serve` has started.".into(),
    )
}
