//! Reads files, folders and archives into neutral records, whichever app they came from.

mod builder;
mod entry;
mod front_matter;
mod kanban;
mod links;
mod note;
mod notion;
mod own;
mod table;
mod tree;
mod trello;
mod unpack;
mod values;

use std::path::Path;

use domain::{BACKUP_MANIFEST, ImportChoices, ImportProblem, Imported, Remark, Tz, limits};

pub use self::unpack::Source;
use self::{
    builder::ImportBuilder,
    entry::{Entry, Kind},
    links::Links,
};
use crate::spool::Spool;

type Result<T, E = ImportProblem> = std::result::Result<T, E>;

/// `zone` decides which day a time falls on. What has to be unpacked waits in `scratch`.
pub fn read(source: Source, choices: &ImportChoices, zone: Tz, scratch: Option<&Path>) -> Result<Imported> {
    let mut spool = Spool::new(scratch)?;
    let (name, entries) = source.unpack(zone, &mut spool)?;
    if entries.iter().any(|entry| entry.path == BACKUP_MANIFEST) {
        return Err(ImportProblem::IsBackup);
    }
    let text_bytes: u64 = entries.iter().filter(|entry| entry.kind.is_text()).map(|entry| entry.size).sum();
    if text_bytes > limits::IMPORT_TEXT_BYTES as u64 {
        return Err(ImportProblem::TooMuchText);
    }
    let mut builder = ImportBuilder::new(name, &entries, choices, zone, spool);
    let is_own = own::read(&mut builder)?;
    notion::read(&mut builder)?;
    builder.read_each(Kind::Markdown, note::read)?;
    Links::new(&builder, is_own).follow(&mut builder)?;

    // Any of these that a note links to has become its attachment.
    builder.read_each(Kind::Text, read_text)?;
    builder.read_each(Kind::Csv, table::read_csv)?;
    builder.read_each(Kind::Workbook, table::read_workbook)?;
    builder.read_each(Kind::Json, trello::read)?;
    for (_, entry) in builder.unread() {
        builder.remark(Remark::UnusedFile { path: entry.path.clone() });
    }
    tree::grow(&mut builder)?;
    builder.finish()
}

/// Excel saves "Unicode text", a table with tabs, under the same ending as any plain note.
fn read_text(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    if table::has_tabbed_header(&entry.beginning()?) {
        table::read_csv(builder, entry)
    } else {
        note::read(builder, entry)
    }
}
