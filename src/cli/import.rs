use std::{
    io::{IsTerminal, stderr},
    path::PathBuf,
    sync::atomic::{AtomicU8, Ordering},
};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum, builder::BoolishValueParser};
use domain::{Ambiguity, ColumnRole, ImportChoices, ImportPreview, ImportReport, MappedColumn, MappedPerson};
use formats::import::Source;

use super::{account, database};

/// With fewer notes and files, an import is over before its progress could be read.
const MANY: usize = 2_000;

#[derive(Args)]
pub struct Options {
    /// A file or a folder. Its format is detected.
    path: PathBuf,
    #[command(flatten)]
    account: account::Options,
    /// Say what would be imported, and store nothing.
    #[arg(long)]
    dry_run: bool,
    /// How to read a date such as 03/04/2026, if the file does not settle it.
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// How to read a number such as 1,250, if the file does not settle it.
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<DecimalMark>,
    /// What a table's column becomes: title, text, status, tags, property, verbatim or skip. May be repeated.
    #[arg(long = "column", value_name = "NAME=ROLE", value_parser = role)]
    roles: Vec<(String, ColumnRole)>,
    /// The encoding of text and of names in a zip that are not UTF-8, such as windows-1250 or gbk.
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Whether a table's first row names its columns.
    #[arg(long = "header", value_name = "YES|NO", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    has_header: Option<bool>,
    /// The member that a person in the file is. Without an address, only the name is kept. May be repeated.
    #[arg(long = "person", value_name = "NAME=EMAIL", value_parser = person)]
    people: Vec<(String, String)>,
    /// Put the file's board in place of the workspace board, which must have no cards.
    #[arg(long)]
    as_workspace_board: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DecimalMark {
    Point,
    Comma,
}

pub async fn run(options: Options, database: database::Options) -> Result<()> {
    let Options {
        path,
        account,
        dry_run,
        date_order,
        decimal_mark,
        roles,
        encoding,
        has_header,
        people,
        as_workspace_board,
    } = options;
    let choices = ImportChoices {
        due_name: None,
        day_first: date_order.map(|order| order == DateOrder::Dmy),
        decimal_comma: decimal_mark.map(|mark| mark == DecimalMark::Comma),
        roles,
        has_header,
        encoding,
        people,
        as_workspace_board,
    };
    let (zone, failed) = (account.zone()?, || format!("nothing was imported from {}", path.display()));
    let imported =
        formats::import::read(Source::Path(path.clone()), &choices, zone, database.data_dir().ok().as_deref());
    let imported = imported.map_err(|problem| anyhow!(printable(problem))).with_context(failed)?;
    if !imported.questions.is_empty() {
        let ask = |question: &Ambiguity| {
            let advice = match question {
                Ambiguity::DayOrMonth { .. } => "--date-order dmy or --date-order mdy",
                Ambiguity::DecimalMark { .. } => "--decimal-mark point or --decimal-mark comma",
            };
            format!("{} Say which with {advice}.", printable(question))
        };
        bail!("{}: {}", failed(), imported.questions.iter().map(ask).collect::<Vec<_>>().join("\n"));
    }

    let database = database.open().await?;
    let (store, actor) = (&database.store, account.actor(&database.store).await?);
    let report = if dry_run {
        let ImportPreview { report, titles, people, .. } =
            store.preview_import(&actor, &imported, &choices).await.with_context(failed)?;
        let verb = if report.notes + report.columns > 0 { "Would import" } else { "Nothing is new in" };
        println!("{verb} \"{}\". Nothing was stored.", printable(&report.title));
        titles.iter().for_each(|title| println!("Note \"{}\"", printable(title)));
        for MappedPerson { key, member, .. } in people {
            println!("Person \"{}\": {}", printable(key), member.as_deref().unwrap_or("not a member"));
        }
        report
    } else {
        let (is_long, shown) = (imported.notes.len() + imported.files.len() >= MANY, AtomicU8::new(0));
        let show = |percent: u8| {
            if is_long && shown.swap(percent / 10, Ordering::Relaxed) != percent / 10 {
                eprint!("Storing: {percent}%{}", if stderr().is_terminal() { '\r' } else { '\n' });
            }
        };
        let report = store.import(&actor, &imported, &choices, &show).await.with_context(failed)?;
        let verb = if report.change.is_some() { "Imported" } else { "Nothing is new in" };
        println!("{verb} \"{}\" at {}", printable(&report.title), report.path);
        report
    };
    let ImportReport { notes, boards, columns, cards, off_board, archived, folders, files, known, remarks, .. } =
        report;
    println!("Columns: {columns}. Cards: {cards}. Notes off the board: {off_board}. Dates are in {zone}.");
    println!("New notes in all: {notes}. Boards: {boards}. Attachments: {files}. Here already: {known}.");
    if archived + folders > 0 {
        println!("Archived cards: {archived}. Folders: {folders}.");
    }
    if known > 0 {
        println!("Those stay as they are. To import them another way, first undo their import under Activity.");
    }
    for MappedColumn { name, role, kind, .. } in &imported.mapping {
        let kind = kind.map(|kind| format!(" ({})", kind.describe())).unwrap_or_default();
        println!("Column \"{}\": {}{kind}", printable(name), role.name());
    }
    remarks.iter().for_each(|remark| println!("{}", printable(remark)));
    Ok(())
}

fn role(argument: &str) -> Result<(String, ColumnRole)> {
    let (name, wanted) = argument.rsplit_once('=').context("write it as NAME=ROLE")?;
    let role = ColumnRole::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(wanted));
    Ok((
        name.to_owned(),
        role.with_context(|| format!("the roles are {}", ColumnRole::ALL.map(ColumnRole::name).join(", ")))?,
    ))
}

fn person(argument: &str) -> Result<(String, String)> {
    let (name, address) = argument.rsplit_once('=').context("write it as NAME=EMAIL")?;
    Ok((name.to_owned(), address.to_owned()))
}

/// A file's text must not drive the terminal.
fn printable(text: impl ToString) -> String {
    text.to_string().replace(char::is_control, " ")
}
