//! Runs a command with `DATABASE_URL` set to a throwaway cluster. The tests and `scripts/queries` use it.

use std::{env, path::PathBuf, process::Command, process::ExitCode};

use anyhow::{Context, Result};
use sidelong_cluster::Cluster;

fn main() -> Result<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    let program = arguments.next().context("name a command to run")?;
    let folder = tempfile::tempdir()?;
    let cluster = Cluster::open(folder.path(), env::var_os("SIDELONG_PG_BIN").map(PathBuf::from).as_deref())?;
    let status = Command::new(program).args(arguments).env("DATABASE_URL", cluster.url()).status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
