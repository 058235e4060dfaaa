//! Opens the database that the settings name, or else the private one.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use cluster::Cluster;
use store::Store;

use super::filled;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// A PostgreSQL server to use instead of the private one.
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// Where the private database lives [default: ~/.local/share/sidelong, or /var/lib/sidelong for root]
    #[arg(long, global = true, env = "SIDELONG_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<String>,
    /// The folder with PostgreSQL's programs [default: searched for]
    #[arg(long, global = true, env = "SIDELONG_PG_BIN", value_name = "FOLDER")]
    pg_bin: Option<String>,
}

pub struct Database {
    pub store: Store,
    /// Stops when this is dropped, unless another process is using it.
    pub cluster: Option<Cluster>,
}

impl Options {
    pub fn data_dir(&self) -> Result<PathBuf> {
        filled(self.data_dir.clone()).map_or_else(default_data_dir, |folder| Ok(folder.into()))
    }

    pub async fn open(self) -> Result<Database> {
        if let Some(url) = filled(self.database_url.clone()) {
            return Ok(Database { store: Store::open(&url).await.map_err(plain)?, cluster: None });
        }
        let data_dir = self.data_dir()?;
        let pg_bin = filled(self.pg_bin).map(std::path::absolute).transpose()?;
        let cluster = Cluster::open(&data_dir, pg_bin.as_deref())?;
        Ok(Database { store: Store::open(&cluster.url()).await.map_err(plain)?, cluster: Some(cluster) })
    }
}

/// These errors repeat their causes in their own text.
fn plain(error: store::OpenError) -> anyhow::Error {
    anyhow::anyhow!("{error}")
}

fn default_data_dir() -> Result<PathBuf> {
    if cluster::is_root() {
        return Ok("/var/lib/sidelong".into());
    }
    let shared = filled(env::var("XDG_DATA_HOME").ok())
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(shared.context("there is no home folder; set SIDELONG_DATA_DIR")?.join("sidelong"))
}
