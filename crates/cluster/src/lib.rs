//! A private PostgreSQL cluster in the data folder, for installations with no database of their own.
//!
//! Any number of processes may open it. Each holds a shared lock while it does, and the last one out stops the
//! server. This crate knows nothing of notes.

mod account;
mod binaries;
mod postmaster;

use std::{
    fs::{self, File},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

pub use account::is_root;
use anyhow::{Context, Result};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::postmaster::Postmaster;

/// Keeps the cluster running until dropped.
pub struct Cluster {
    data_dir: PathBuf,
    postmaster: Postmaster,
    socket_dir: PathBuf,
    /// Held shared. The kernel lets go of it when a process dies, however it dies.
    users: File,
}

impl Cluster {
    /// Creates, starts or adopts the cluster. `bin_dir` names PostgreSQL's programs; without it they are searched for.
    pub fn open(data_dir: &Path, bin_dir: Option<&Path>) -> Result<Self> {
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o755)
            .create(data_dir)
            .with_context(|| format!("cannot create the data folder {}", data_dir.display()))?;
        let data_dir = data_dir.canonicalize()?;
        let _turn = take_turn(&data_dir)?;
        let postmaster = Postmaster::prepare(&data_dir, bin_dir)?;
        let socket_dir = postmaster.ensure_running()?;
        let users = lock_file(&data_dir, "users.lock")?;
        users.lock_shared()?;
        Ok(Self { data_dir, postmaster, socket_dir, users })
    }

    /// False only if it is certain that none has been made there.
    pub fn may_be_in(data_dir: &Path) -> bool {
        data_dir.join(postmaster::FOLDER).try_exists().unwrap_or(true)
    }

    /// Whether there are programs to make a new one with.
    pub fn check_programs(data_dir: &Path, bin_dir: Option<&Path>) -> Result<()> {
        binaries::find(bin_dir, None, account::Account::for_cluster(&data_dir.join(postmaster::FOLDER))?).map(drop)
    }

    pub fn url(&self) -> String {
        let socket_dir = self.socket_dir.to_string_lossy();
        let host = utf8_percent_encode(&socket_dir, NON_ALPHANUMERIC);
        format!("postgres://{}@{host}:{}/postgres?sslmode=disable", postmaster::ROLE, postmaster::PORT)
    }

    /// Starts the server again if it has died.
    pub fn revive(&self) -> Result<()> {
        let _turn = take_turn(&self.data_dir)?;
        self.postmaster.ensure_running().map(drop)
    }

    fn leave(&self) -> Result<()> {
        let _turn = take_turn(&self.data_dir)?;
        self.users.unlock()?;
        if self.users.try_lock().is_ok() {
            self.postmaster.stop()?;
            self.users.unlock()?;
        }
        Ok(())
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            eprintln!("PostgreSQL may still be running: {error:#}");
        }
    }
}

/// Only one process at a time decides whether to start or stop the server.
fn take_turn(data_dir: &Path) -> Result<File> {
    let file = lock_file(data_dir, "control.lock")?;
    file.lock()?;
    Ok(file)
}

fn lock_file(data_dir: &Path, name: &str) -> Result<File> {
    File::options()
        .create(true)
        .append(true)
        .open(data_dir.join(name))
        .with_context(|| format!("cannot write to the data folder {}", data_dir.display()))
}
