use std::{fs::File, io::Read, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use domain::{BoardRef, Tz, limits, parse_zone};

use super::{account, database};

#[derive(Args)]
pub struct Options {
    path: PathBuf,
    /// Import into this account's workspace.
    #[arg(long, value_name = "EMAIL")]
    user: String,
    /// Which of its workspaces, by name or id [default: the first]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// The IANA zone in which due times become dates [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
}

pub async fn run(Options { path, user, workspace, time_zone }: Options, database: database::Options) -> Result<()> {
    let zone = match time_zone {
        Some(name) => {
            parse_zone(&name).with_context(|| format!("\"{name}\" is not an IANA time zone, such as Europe/Paris"))?
        }
        None => machine_zone(),
    };
    let mut bytes = Vec::new();
    File::open(&path)
        .and_then(|file| file.take(limits::IMPORT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    let failed = || format!("nothing was imported from {}", path.display());
    let board = formats::trello::read(&bytes, &path.file_name().unwrap_or_default().to_string_lossy(), zone)
        .with_context(failed)?;

    let database = database.open().await?;
    let actor = account::actor(&database.store, &user, workspace.as_deref()).await?;
    let report = database.store.import_board(&actor, &board).await.with_context(failed)?;
    println!("Imported \"{}\" at {}", report.title.replace(char::is_control, ""), BoardRef::Note(report.board).path());
    println!(
        "Columns: {}. Cards: {}. Notes off the board: {}. Dates are in {zone}.",
        report.columns, report.cards, report.off_board
    );
    report.remarks.iter().for_each(|remark| println!("{}", remark.to_string().replace(char::is_control, " ")));
    Ok(())
}

fn machine_zone() -> Tz {
    let names = [std::env::var("TZ").ok(), iana_time_zone::get_timezone().ok()];
    names.iter().flatten().find_map(|name| parse_zone(name.trim_start_matches(':'))).unwrap_or(Tz::UTC)
}
