use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use transfer::backup::{self, Backup};

use super::database;

#[derive(Args)]
pub struct Options {
    /// The file to write. An earlier backup is replaced once the new one is whole, and any other file is left alone.
    path: PathBuf,
}

#[derive(Args)]
pub struct Restore {
    /// A file that `sidelong backup` wrote.
    path: PathBuf,
    /// Replace the accounts and notes that the database has.
    #[arg(long, visible_alias = "overwrite")]
    force: bool,
}

pub async fn run(Options { path }: Options, database: database::Options) -> Result<()> {
    if let Some(folder) = database.unmade() {
        bail!("no backup was made: {} holds no database", folder.display());
    }
    let server = database.server()?;
    backup::write(&mut server.connect().await?, &path).await.context("no backup was made")?;
    println!("Backed up to {}", path.display());
    Ok(())
}

pub async fn restore(Restore { path, force }: Restore, database: database::Options) -> Result<()> {
    let failed = || format!("nothing was restored from {}", path.display());
    let backup = Backup::open(&path).with_context(failed)?;
    let (made_at, server) = (backup.made_at(), database.server()?);
    let mut connection = server.connect().await?;
    if connection.has_accounts().await? {
        ensure!(force, "{}: the database has accounts and notes. --force replaces them all", failed());
        server.keep_copy(&mut connection, "restore").await.with_context(failed)?;
    }
    backup.restore(&mut connection).await.with_context(failed)?;
    println!("Restored the backup of {}", made_at.format("%Y-%m-%d %H:%M UTC"));
    Ok(())
}
