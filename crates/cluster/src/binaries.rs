//! Finds PostgreSQL's programs, in the major version that a cluster was made with.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::account::Account;

const OLDEST_MAJOR: u32 = 15;

/// Folders that hold one installation per version: Debian's, Red Hat's and Homebrew's.
const VERSIONED_HOMES: [&str; 4] = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"];

/// The folder with programs of the `wanted` major version, or of the newest one for a new cluster.
pub fn find(named: Option<&Path>, wanted: Option<u32>, account: Account) -> Result<PathBuf> {
    let candidates = named.map_or_else(usual_places, |dir| vec![dir.to_owned()]);
    let found: Vec<_> = candidates.into_iter().filter_map(|dir| Some((major_version(&dir, account)?, dir))).collect();
    let fits = |major: u32| wanted.map_or(major >= OLDEST_MAJOR, |wanted| major == wanted);
    if let Some((_, dir)) = found.iter().filter(|(major, _)| fits(*major)).max_by_key(|(major, _)| *major) {
        return Ok(dir.clone());
    }
    let place = named.map_or_else(|| "on this machine".to_owned(), |dir| format!("in {}", dir.display()));
    match wanted {
        Some(major) => bail!(
            "this data folder was made by PostgreSQL {major}, whose programs are not {place}. \
             Install PostgreSQL {major}, or set SIDELONG_PG_BIN to its bin folder. To move to another version \
             after that, run `sidelong backup FILE`, and then `sidelong restore FILE` with a new SIDELONG_DATA_DIR"
        ),
        None => bail!(
            "found no working PostgreSQL {OLDEST_MAJOR} or newer {place}. Install one (on Debian: apt install \
             postgresql), set SIDELONG_PG_BIN to its bin folder, or set DATABASE_URL to use another server"
        ),
    }
}

fn usual_places() -> Vec<PathBuf> {
    let versioned = VERSIONED_HOMES.iter().filter_map(|home| fs::read_dir(home).ok()).flatten().flatten();
    let on_path = env::var_os("PATH").map(|path| env::split_paths(&path).collect::<Vec<_>>()).unwrap_or_default();
    versioned.map(|entry| entry.path().join("bin")).chain(on_path).collect()
}

/// Runs the program as the account that will use it, so one that it cannot reach does not count.
fn major_version(dir: &Path, account: Account) -> Option<u32> {
    if !dir.join("initdb").is_file() {
        return None;
    }
    let output = account.command(&dir.join("pg_ctl")).arg("--version").output().ok()?;
    let line = String::from_utf8(output.stdout).ok()?;
    line.split_whitespace().nth(2)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
