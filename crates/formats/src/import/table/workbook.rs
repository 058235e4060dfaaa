//! The sheets of an xlsx workbook, with each cell written as a clean CSV file would have it.

use std::io::{self, BufReader};

use calamine::{DataRef, Reader, SheetType, Xlsx, XlsxError};
use domain::{ImportProblem, Tz, limits};

use super::{Result, Rows, Table};
use crate::{import::unpack::Listing, spool::Slice};

/// Those that have rows under a header, each with its name.
pub fn sheets(file: Slice, has_header: Option<bool>) -> Result<Vec<(String, Table)>> {
    let mut parts = Listing::default();
    parts.add_zip(file.clone(), Tz::UTC)?;
    if parts.bytes > limits::IMPORT_TEXT_BYTES as u64 {
        return Err(ImportProblem::TooMuchText);
    }
    parts.entries.iter().try_for_each(|part| part.copy(&mut io::sink()))?;

    let mut workbook = Xlsx::new(BufReader::new(file)).map_err(damaged)?;
    let (mut sheets, mut spent) = (Vec::new(), Rows::default());
    for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        // Cell by cell, since a grid as large as the furthest cell could fill the memory.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
        let (mut row, mut number) = (Vec::new(), 0);
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((line, column), text) = (cell.get_position(), written(cell.get_value()));
            if text.is_empty() {
                continue;
            } else if column as usize >= limits::PROPERTIES {
                return Err(ImportProblem::TooManyCells);
            } else if std::mem::replace(&mut number, line) != line {
                spent.push(std::mem::take(&mut row))?;
            }
            row.resize(row.len().max(column as usize + 1), String::new());
            row[column as usize] = text;
        }
        spent.push(row)?;
        let rows = Rows { rows: std::mem::take(&mut spent.rows), ..Rows::default() };
        sheets.extend(rows.into_table(has_header).ok().map(|table| (sheet.name, table)));
    }
    Ok(sheets)
}

fn damaged(_: XlsxError) -> ImportProblem {
    ImportProblem::DamagedArchive
}

fn written(value: &DataRef) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.trim().replace("\r\n", "\n")
        }
        DataRef::SharedString(text) => text.trim().replace("\r\n", "\n"),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(checked) => checked.to_string(),
        // Before 1 is a time of day, and the other end is the year 9999.
        DataRef::DateTime(time) if time.is_datetime() && (1.0..2_958_466.0).contains(&time.as_f64()) => {
            let (year, month, day, hour, minute, ..) = time.to_ymd_hms_milli();
            let time = if (hour, minute) == (0, 0) { String::new() } else { format!(" {hour:02}:{minute:02}") };
            format!("{year}-{month:02}-{day:02}{time}")
        }
        DataRef::DateTime(time) => {
            let minutes = (time.as_f64() * 24.0 * 60.0).round() as i64;
            format!("{}:{:02}", minutes / 60, (minutes % 60).abs())
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
