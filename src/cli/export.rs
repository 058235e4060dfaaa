use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use domain::BoardRef;
use store::{Actor, Extent, NoteFilter, Page, Store};
use transfer::{Kind, export, write_whole};

use super::{account, database};

#[derive(Args)]
pub struct Options {
    /// The file to write: CSV if it ends in .csv, and otherwise a zip of Markdown. Only an earlier export is replaced.
    path: PathBuf,
    #[command(flatten)]
    account: account::Options,
    /// Only this note and its board, by title or id. "workspace" is the workspace board.
    #[arg(long, visible_alias = "board", value_name = "NOTE")]
    note: Option<String>,
}

pub async fn run(Options { path, account, note }: Options, database: database::Options) -> Result<()> {
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) {
        bail!("Markdown is exported as a zip, with its attachments; give a name that ends in .zip");
    }
    let (zone, database) = (account.zone()?, database.open().await?);
    let (store, actor) = (&database.store, &account.actor(&database.store).await?);
    let board = match note {
        Some(note) => Some(find(store, actor, &note).await?),
        None => None,
    };
    let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    let count = write_whole(&path, Kind::Export, async |file| {
        Ok(match is_csv {
            true => export::sheet(store, actor, (NoteFilter::default(), Page::latest(0)), board, zone, file).await?,
            false => export::vault(store, actor, board.map_or(Extent::Workspace, Extent::Board), file).await?,
        })
    });
    println!("Exported to {}. Notes: {}.", path.display(), count.await?);
    Ok(())
}

async fn find(store: &Store, actor: &Actor, wanted: &str) -> Result<BoardRef> {
    let mut found = store.summaries(actor, wanted.parse().ok().as_slice()).await?;
    if wanted == "workspace" {
        return Ok(BoardRef::Workspace);
    } else if found.is_empty() {
        found = store.notes_titled(actor, wanted).await?;
    }
    let ids: Vec<_> = found.iter().map(|note| note.id.as_str()).collect();
    match &found[..] {
        [only] => Ok(BoardRef::Note(only.id)),
        [] => bail!("no note has the title or id \"{wanted}\""),
        _ => bail!("several notes have the title \"{wanted}\"; choose from {}", ids.join(", ")),
    }
}
