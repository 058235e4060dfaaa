use std::{fs, path::Path};

use anyhow::{Context, Result};
use cluster::Cluster;
use nix::{
    sys::statvfs::statvfs,
    unistd::{AccessFlags, access},
};
use store::{Database, Store};

use super::finding::Finding::{self, *};
use crate::cli::database::{Options, Server};

const LITTLE_ROOM_MB: u64 = 2_000;
/// PostgreSQL needs this much for its log alone.
const NO_ROOM_MB: u64 = 200;

/// With the store, if opening that upgrades nothing.
pub async fn database(options: Options) -> (Finding, Option<(Store, Server)>) {
    let fix = match options.is_private() {
        true => "Run this as the server's user, with its SIDELONG_DATA_DIR and SIDELONG_PG_BIN.",
        false => "Check DATABASE_URL, that PostgreSQL is running, and that the database exists and is its user's.",
    };
    inspect(options).await.unwrap_or_else(|error| (Wrong(format!("{error:#}"), fix.into()), None))
}

async fn inspect(options: Options) -> Result<(Finding, Option<(Store, Server)>)> {
    if let Some(folder) = options.unmade() {
        Cluster::check_programs(&folder, options.pg_bin()?.as_deref())?;
        let fix = "`sidelong serve` makes one. If you have one already, set SIDELONG_DATA_DIR or DATABASE_URL.";
        return Ok((Doubtful(format!("none in {}", folder.display()), fix.into()), None));
    }
    let server = options.server()?;
    let mut connection = server.connect().await?;
    let (version, latest) = (connection.version().await?, Database::latest_version());
    if version > latest {
        let fix = "Install that version again, or restore a backup from before the upgrade.";
        return Ok((Wrong("a newer Sidelong has upgraded it".into(), fix.into()), None));
    } else if (1..latest).contains(&version) {
        let fix = "`sidelong serve` upgrades it. `sidelong backup FILE` keeps a copy first.";
        return Ok((Doubtful("it is from an older Sidelong".into(), fix.into()), None));
    }
    let (release, unsafe_settings) = connection.safety().await?;
    let finding = match unsafe_settings.join(", ").as_str() {
        "" => Fine(format!("PostgreSQL {release}")),
        off => Wrong(format!("a crash could lose writes, with {off} off"), format!("Turn {off} on in PostgreSQL.")),
    };
    if version == 0 {
        return Ok((finding, None));
    }
    Ok((finding, Some((server.store().await?, server))))
}

pub fn disk(data_dir: Option<&Path>) -> Result<Finding> {
    let data_dir = std::path::absolute(data_dir.context("there is no home folder; set SIDELONG_DATA_DIR")?)?;
    let nearest = data_dir.ancestors().find(|folder| fs::metadata(folder).is_ok()).unwrap_or(&data_dir);
    if !nearest.is_dir() || access(nearest, AccessFlags::W_OK).is_err() {
        let fix = "Run as the user who owns it, or set SIDELONG_DATA_DIR to another folder.";
        return Ok(Wrong(format!("{} is no folder that can be written", nearest.display()), fix.into()));
    }
    let disk = statvfs(nearest)?;
    let free = (u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) / 1_000_000) as u64;
    let found = format!("{:.1} GB free for {}", free as f64 / 1e3, data_dir.display());
    let fix = "Make room, or move that folder to a larger disk. Its backups/ may hold old copies.".to_owned();
    Ok(match free {
        ..NO_ROOM_MB => Wrong(found, fix),
        NO_ROOM_MB..LITTLE_ROOM_MB => Doubtful(found, fix),
        _ => Fine(found),
    })
}
