//! CSV and its relatives, with whichever delimiter.

use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};
use domain::ImportProblem;

use super::{Result, Rows, Table, header};
use crate::{encoding, import::entry::Entry};

const DELIMITERS: [u8; 4] = *b"|\t;,";
const ROWS_SAMPLED: usize = 100;
/// Put after the file, and again on a line of its own. Where they end up tells how the file ended.
const END: char = '\u{1f}';

pub fn parse_csv(entry: &Entry, has_header: Option<bool>) -> Result<Table> {
    let beginning = entry.beginning()?;
    if !encoding::is_text(&beginning) {
        return Err(ImportProblem::NotText);
    }
    let stated = stated_delimiter(&beginning);
    let delimiter = stated.unwrap_or_else(|| likeliest_delimiter(&beginning));
    let ending = format!("{END}\n{END}");
    let text = entry.decoded()?;
    if !encoding::is_text(&text) {
        return Err(ImportProblem::NotText);
    }
    let mut reader = reader(text.as_bytes().chain(ending.as_bytes()), delimiter);
    let (mut rows, mut record, mut widths) = (Rows::default(), StringRecord::new(), Vec::new());
    let mut ends_short = false;
    while reader.read_record(&mut record).map_err(|error| ImportProblem::Unreadable(error.to_string()))? {
        if record.as_slice().ends_with(&ending) {
            return Err(ImportProblem::OpenQuote { line: record.position().map_or(0, csv::Position::line) });
        } else if record.as_slice().len() == 1 && record.as_slice().starts_with(END) {
            continue;
        }
        // Writers that fill every row fill the last one too.
        let is_short = || widths.len() > 2 && widths.iter().all(|width| *width == widths[0] && *width > record.len());
        let row: Vec<_> = record.iter().map(cell).collect();
        if record.as_slice().ends_with(END) && is_short() && row.iter().any(|cell| !cell.is_empty()) {
            ends_short = true;
        }
        widths.push(record.len());
        if stated.is_none() || widths.len() > 1 {
            rows.push(row)?;
        }
    }
    Ok(Table { usually_comma: delimiter == b';', ends_short, ..rows.into_table(has_header)? })
}

pub fn has_header(beginning: &str) -> bool {
    sample(beginning, likeliest_delimiter(beginning)).iter().take(5).any(names_columns)
}

pub fn has_tabbed_header(beginning: &str) -> bool {
    sample(beginning, b'\t').iter().take(5).any(names_columns)
}

fn names_columns(row: &StringRecord) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1 && row.iter().any(header::is_known)
}

fn cell(written: &str) -> String {
    let cell = domain::spreadsheet::unguarded(
        written.trim_end_matches([END, '\u{1a}']).trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'),
    );
    if cell.contains('\r') { cell.replace("\r\n", "\n").replace('\r', "\n") } else { cell.to_owned() }
}

/// Excel reads a first line of `sep=;`.
fn stated_delimiter(beginning: &str) -> Option<u8> {
    let line = beginning.split(['\r', '\n']).next()?.trim_matches('"');
    if let [delimiter] = line.strip_prefix("sep=")?.as_bytes() { Some(*delimiter) } else { None }
}

/// The one that cuts out the names of columns, and then the one that cuts the most rows alike.
fn likeliest_delimiter(beginning: &str) -> u8 {
    let merit = |delimiter: &u8| {
        let rows = sample(beginning, *delimiter);
        let names = |row: &StringRecord| row.iter().filter(|cell| header::is_known(cell)).count();
        let alike = |row: &StringRecord| (rows.iter().filter(|other| other.len() == row.len()).count(), row.len());
        (rows.iter().take(10).map(names).max(), rows.iter().filter(|row| row.len() > 1).map(alike).max())
    };
    let is_one_column = beginning.lines().next().is_some_and(header::is_known) && !has_any_header(beginning);
    // No text has this one, so the commas of a lone column stay in its cells.
    if is_one_column { 0 } else { DELIMITERS.into_iter().max_by_key(merit).unwrap_or(b',') }
}

fn has_any_header(beginning: &str) -> bool {
    DELIMITERS.iter().any(|delimiter| sample(beginning, *delimiter).iter().take(5).any(names_columns))
}

fn sample(beginning: &str, delimiter: u8) -> Vec<StringRecord> {
    reader(beginning.as_bytes(), delimiter).into_records().take(ROWS_SAMPLED).flatten().collect()
}

fn reader<R: Read>(text: R, delimiter: u8) -> Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}
