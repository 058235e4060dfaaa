//! Opens the database that the settings name, or else the private one.

use std::{env, fs::DirBuilder, os::unix::fs::DirBuilderExt, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use cluster::Cluster;
use store::Store;

use super::settings::non_empty;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// A PostgreSQL 15 or newer, in UTF-8, to use instead of the private one.
    #[arg(long, global = true, env = "DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// Where the private database, secret.key, the search index and embedding models live [default: ~/.local/share/sidelong, or /var/lib/sidelong for root]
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

pub struct Server {
    url: String,
    /// With its data folder.
    private: Option<(Cluster, PathBuf)>,
}

impl Options {
    pub fn data_dir(&self) -> Result<PathBuf> {
        non_empty(self.data_dir.clone()).map_or_else(default_data_dir, |folder| Ok(folder.into()))
    }

    pub fn is_private(&self) -> bool {
        non_empty(self.database_url.clone()).is_none()
    }

    /// The data folder, if the private database is wanted and has not been made there yet.
    pub fn unmade(&self) -> Option<PathBuf> {
        self.data_dir().ok().filter(|folder| self.is_private() && !Cluster::may_be_in(folder))
    }

    pub fn pg_bin(&self) -> Result<Option<PathBuf>> {
        Ok(non_empty(self.pg_bin.clone()).map(std::path::absolute).transpose()?)
    }

    /// Migrates it, after backing up a private one.
    pub async fn open(self) -> Result<Database> {
        let server = self.server()?;
        if server.private.is_some() {
            let mut connection = server.connect().await?;
            if (1..store::Database::latest_version()).contains(&connection.version().await?) {
                server.keep_copy(&mut connection, "upgrade").await.context("the database was not upgraded")?;
            }
        }
        Ok(Database { store: server.store().await?, cluster: server.private.map(|(cluster, _)| cluster) })
    }

    /// Leaves the database as it is.
    pub fn server(self) -> Result<Server> {
        if let Some(url) = non_empty(self.database_url.clone()) {
            return Ok(Server { url, private: None });
        }
        let data_dir = self.data_dir()?;
        let cluster = Cluster::open(&data_dir, self.pg_bin()?.as_deref())?;
        Ok(Server { url: cluster.url(), private: Some((cluster, data_dir)) })
    }
}

impl Server {
    pub async fn connect(&self) -> Result<store::Database> {
        store::Database::at(&self.url).await.map_err(plain)
    }

    /// Migrates it.
    pub async fn store(&self) -> Result<Store> {
        Store::open(&self.url).await.map_err(plain)
    }

    /// Backs a private database up into the data folder, before an `event` that changes it.
    pub async fn keep_copy(&self, connection: &mut store::Database, event: &str) -> Result<()> {
        let Some((_, data_dir)) = &self.private else { return Ok(()) };
        let folder = data_dir.join("backups");
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let path = folder.join(format!("before-{event}-{}.zip", chrono::Utc::now().format("%Y%m%d-%H%M%S")));
        eprintln!("Backing up to {} before the {event}", path.display());
        transfer::backup::write(connection, &path).await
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
    let shared = non_empty(env::var("XDG_DATA_HOME").ok())
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(shared.context("there is no home folder; set SIDELONG_DATA_DIR")?.join("sidelong"))
}
