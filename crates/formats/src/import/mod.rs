//! Reads files, folders and archives into neutral records, whichever app they came from.

mod builder;
mod entry;
mod front_matter;
mod kanban;
mod links;
mod note;
mod notion;
mod own;
mod pictures;
mod table;
mod tasks;
mod tree;
mod trello;
mod unpack;
mod values;

use std::path::Path;

use domain::{BACKUP_MANIFEST, ImportChoices, ImportProblem, Imported, Remark, Tz, limits};
use encoding_rs::{Encoding, UTF_8};

pub use self::unpack::Source;
use self::{
    builder::ImportBuilder,
    entry::{Entry, Kind},
    links::Links,
    unpack::Listing,
};
use crate::spool::Spool;

type Result<T, E = ImportProblem> = std::result::Result<T, E>;

/// `zone` decides which day a time falls on. What has to be unpacked waits in `scratch`.
pub fn read(source: Source, choices: &ImportChoices, zone: Tz, scratch: Option<&Path>) -> Result<Imported> {
    let mut spool = Spool::new(scratch)?;
    let encoding = choices.encoding.as_deref().map(encoding_named).transpose()?;
    let (name, Listing { entries, names_guessed, .. }) = source.unpack(zone, encoding, &mut spool)?;
    if entries.iter().any(|entry| entry.path == BACKUP_MANIFEST) {
        return Err(ImportProblem::IsBackup);
    }
    let text_bytes: u64 = entries.iter().filter(|entry| entry.kind.is_text()).map(|entry| entry.size).sum();
    if text_bytes > limits::IMPORT_TEXT_BYTES as u64 {
        return Err(ImportProblem::TooMuchText);
    }
    let mut builder = ImportBuilder::new(name, &entries, choices, zone, spool);
    names_guessed.inspect(|name| builder.remark(Remark::NamesGuessed { encoding: (*name).to_owned() }));
    let is_own = own::read(&mut builder)?;
    notion::read(&mut builder)?;
    builder.read_each(Kind::Markdown, note::read)?;
    Links::new(&builder, is_own).follow(&mut builder)?;

    // Any of these that a note links to has become its attachment.
    builder.read_each(Kind::Text, read_text)?;
    builder.read_each(Kind::Csv, read_csv)?;
    builder.read_each(Kind::Workbook, table::read_workbook)?;
    builder.read_each(Kind::Json, trello::read)?;
    for (_, entry) in builder.unread() {
        builder.remark(Remark::UnusedFile { path: entry.path.clone() });
    }
    let read_as = entries.iter().filter_map(|entry| entry.read_as.get()).filter(|_| encoding.is_none());
    for guessed in read_as.filter(|it| *it != UTF_8 && it.is_ascii_compatible()) {
        builder.remark(Remark::EncodingGuessed { encoding: guessed.name().to_owned() });
    }
    for entry in entries.iter().filter(|entry| entry.has_lost_bytes.get() && entry.read_as.get().is_some()) {
        builder.remark(Remark::BytesLost { path: entry.path.clone() });
    }
    tree::grow(&mut builder)?;
    builder.finish()
}

/// Excel saves "Unicode text", a table with tabs, under the same ending as any plain note.
fn read_text(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    if table::has_tabbed_header(&entry.beginning()?) { read_csv(builder, entry) } else { note::read(builder, entry) }
}

/// The columns of a task manager's backup have fixed meanings, unless the person gives them others.
fn read_csv(builder: &mut ImportBuilder, entry: &Entry) -> Result<()> {
    let table = table::parse_csv(entry, builder.choices.has_header)?;
    match tasks::reader_for(&table).filter(|_| builder.choices.roles.is_empty()) {
        Some(read) => {
            table.report_guesses(builder, entry.stem());
            read(builder, entry, &table)
        }
        None => {
            let origin = table::Origin { name: entry.stem(), folder: entry.folder(), ..Default::default() };
            table.add_to(builder, origin).map(drop)
        }
    }
}

fn encoding_named(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or_else(|| ImportProblem::UnknownEncoding { name: builder::brief(name) })
}
