//! What is done to a whole range: copying, pasting, filling down and clearing. Each write is one change.

use domain::{
    Edit, Field, NoteId, PropertyKind, ValueReader, limits,
    spreadsheet::{read_clipboard, write_clipboard},
};
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer};

use super::{
    cells::{CellWriter, expected, text_of},
    state::{Column, Table},
};
use crate::{
    platform::{
        browser, language,
        names::{field_name, format_number, note_title},
    },
    widgets::note_suggestions::suggestions,
};

const MISFITS_LISTED: usize = 100;
/// The different titles that one paste looks up for its relations.
const TITLES_LOOKED_UP: usize = 100;

/// A cell that a paste cannot write: where it is, its text, and why.
type Misfit = [String; 3];

/// By events, which unlike the clipboard's API need neither HTTPS nor a permission.
pub fn listen(table: Table) {
    let data = |event: &web_sys::Event| -> Option<DataTransfer> {
        browser::find(".grid:focus, .grid tbody :focus")?;
        event.prevent_default();
        event.unchecked_ref::<ClipboardEvent>().clipboard_data()
    };
    browser::listen(ev::copy, move |event| _ = data(&event).map(|data| copy(table, &data)));
    browser::listen(ev::cut, move |event| _ = data(&event).and_then(|data| copy(table, &data)).map(|()| clear(table)));
    browser::listen(ev::paste, move |event| {
        _ = data(&event)
            .and_then(|data| data.get_data("text/plain").ok().filter(|text| !text.is_empty()))
            .map(|text| paste(table, &text));
    });
}

fn copy(table: Table, data: &DataTransfer) -> Option<()> {
    let ((ids, columns), shown) = (within_limit(table, table.selected()?)?, table.app.rows.shown.read_untracked());
    let row = |id| shown.notes.get(id).map(|row| shown.summary(row));
    let rows: Option<Vec<_>> =
        ids.iter().map(|id| row(id).map(|note| columns.iter().map(|it| text_of(&note, it)).collect())).collect();
    if rows.is_none() {
        table.app.toasts.error(text!(table.loading));
    }
    data.set_data("text/plain", &write_clipboard(&rows?)).ok()
}

pub fn clear(table: Table) -> Option<()> {
    let (ids, columns) = within_limit(table, table.selected()?)?;
    spawn_local(write(table, vec![vec![String::new(); columns.len()]; ids.len()], ids, columns));
    Some(())
}

/// The first row of the range is copied to the others. A range of one row takes after the row above it.
pub fn fill_down(table: Table) -> Option<()> {
    let (mut ids, columns) = within_limit(table, table.selected()?)?;
    if ids.len() == 1 {
        ids.insert(0, table.ids.read_untracked()[table.range.get_untracked()?.cursor.0.checked_sub(1)?]);
    }
    let (app, board) = (table.app, table.board);
    spawn_local(async move {
        let needed = if needs_rows(&columns) { &ids[..] } else { &ids[..1] };
        if let Err(error) = app.rows.fetch_rows(app.rows.lacking(needed)).await {
            return app.live.report(&error);
        }
        let edit = app.rows.shown.with_untracked(|shown| {
            let (from, mut writer) = (shown.notes.get(&ids[0])?, CellWriter::new(shown, board, Vec::new()));
            ids[1..].iter().for_each(|to| columns.iter().for_each(|column| writer.copy(from, *to, column)));
            writer.finish()
        });
        _ = edit.map(|edit| app.edits.make(edit));
    });
    Some(())
}

/// It begins at the range's first cell, and rows past the last become new notes. One cell fills the whole range.
fn paste(table: Table, text: &str) -> Option<()> {
    let (range, mut cells) = (table.range.get_untracked(), read_clipboard(text));
    let (top, left) = range.as_ref().map_or((0, 0), |range| (*range.rows.start(), *range.columns.start()));
    if cells.len() == 1 && cells[0].len() == 1 && range.is_some() {
        let (ids, columns) = within_limit(table, table.selected()?)?;
        cells = vec![vec![cells[0][0].clone(); columns.len()]; ids.len()];
    }
    let ids = Vec::from_iter(table.ids.read_untracked()[top..].iter().copied().take(cells.len()));
    let new = cells.split_off(ids.len());
    cells.extend(new.into_iter().filter(|row| row.iter().any(|cell| !cell.trim().is_empty())));
    if cells.iter().map(Vec::len).sum::<usize>() > limits::CELLS || cells.len() - ids.len() > limits::BULK {
        let (cells, rows) = (format_number(limits::CELLS as i64), format_number(limits::BULK as i64));
        table.app.toasts.error(text!(table.paste_too_large, cells, rows));
        return None;
    }
    let width = cells.iter().map(Vec::len).max()?;
    let columns = table.columns.read_untracked()[left..].iter().take(width).cloned().collect();
    spawn_local(write(table, cells, ids, columns));
    Some(())
}

/// Writes nothing if a cell does not fit, until the person has seen which.
async fn write(table: Table, cells: Vec<Vec<String>>, mut ids: Vec<NoteId>, columns: Vec<Column>) {
    let app = table.app;
    let group = table.listing.with_untracked(|it| {
        Some(it.as_ref()?.groups.iter().find(|group| group.ids.last() == ids.last())?.key.clone())
    });
    let new: Vec<_> =
        (ids.len()..cells.len()).map(|_| table.new_note(String::new(), group.as_deref().unwrap_or_default())).collect();
    if needs_rows(&columns)
        && let Err(error) = app.rows.fetch_rows(app.rows.lacking(&ids)).await
    {
        return app.live.report(&error);
    }
    let related = related_notes(table, &cells, &columns).await;
    ids.extend(new.iter().map(|note| note.id));

    let shown = app.rows.shown.get_untracked();
    let find_note = |title: &str| {
        related.iter().find(|(known, _)| known == title).map_or_else(|| shown.note_titled(title), |(_, id)| *id)
    };
    let day_first = Some(!browser::puts_month_first());
    let reader = ValueReader {
        numerals: language::numerals(),
        day_first,
        members: &shown.catalog.members,
        find_note: &find_note,
    };
    let (mut writer, mut misfits) =
        (CellWriter::new(&shown, table.board, new.into_iter().map(Edit::Create).collect()), Vec::new());
    for ((row, note), number) in cells.iter().zip(ids).zip(1..) {
        for (at, text) in row.iter().enumerate() {
            let (name, reason) = match columns.get(at) {
                Some(column) if writer.write(note, column, text, &reader).is_none() => {
                    (field_name(&column.field), expected(column))
                }
                None if !text.trim().is_empty() => ((at + 1).to_string(), text!(table.past_the_end)),
                _ => continue,
            };
            let row = shown.link(note).map_or_else(|| text!(table.row, number), |note| note_title(&note.title));
            misfits.push([format!("{row} · {name}"), text.chars().take(120).collect(), reason]);
        }
    }
    match (writer.finish(), misfits.is_empty()) {
        (edit, true) => _ = edit.map(|edit| app.edits.make(edit)),
        (edit, false) => show_misfits(table, misfits, edit),
    }
}

/// The titles that are pasted into relations, each with the one note that has it. The replica may not hold those.
async fn related_notes(table: Table, cells: &[Vec<String>], columns: &[Column]) -> Vec<(String, Option<NoteId>)> {
    let texts = cells
        .iter()
        .flat_map(|row| row.iter().zip(columns))
        .filter(|(_, it)| it.kind() == Some(PropertyKind::Relation));
    let titles =
        texts.flat_map(|(text, _)| text.split(',').chain([text.as_str()])).map(str::trim).filter(|it| !it.is_empty());
    let mut found = Vec::new();
    for title in std::collections::BTreeSet::from_iter(titles).into_iter().take(TITLES_LOOKED_UP) {
        let mut notes = suggestions(table.app.rows, title.to_owned()).await;
        notes.retain(|note| domain::replica::same_name(&note.title, title));
        found.push((title.to_owned(), if let [note] = &notes[..] { Some(note.id) } else { None }));
    }
    found
}

fn show_misfits(Table { app, .. }: Table, misfits: Vec<Misfit>, rest: Option<Edit>) {
    app.overlay.sheet(text!(table.misfits, count = misfits.len()), move || {
        let items = misfits.iter().take(MISFITS_LISTED).cloned().map(|[place, text, reason]| {
            view! {
                <li>
                    <b>{place}</b>
                    <span>{text}</span>
                    <small>{reason}</small>
                </li>
            }
        });
        let paste = rest.clone().map(|edit| {
            let paste = move |_| {
                app.overlay.close();
                app.edits.make(edit.clone());
            };
            view! {
                <button class="button primary" on:click=paste>
                    {text!(table.paste_rest)}
                </button>
            }
        });
        view! {
            <div>
                <p>{text!(table.nothing_pasted)}</p>
                <ul class="misfits" tabindex="0">
                    {items.collect_view()}
                    {(misfits.len() > MISFITS_LISTED).then(|| view! { <li>{text!(effect.more)}</li> })}
                </ul>
                <footer>
                    <button class="button" data-first on:click=move |_| app.overlay.close()>
                        {text!(common.cancel)}
                    </button>
                    {paste}
                </footer>
            </div>
        }
        .into_any()
    });
}

/// These edits depend on what a note has now. A value is simply set.
fn needs_rows(columns: &[Column]) -> bool {
    columns.iter().any(|column| matches!(column.field, Field::Tags | Field::Column))
}

fn within_limit(table: Table, (ids, columns): (Vec<NoteId>, Vec<Column>)) -> Option<(Vec<NoteId>, Vec<Column>)> {
    if ids.len() * columns.len() > limits::CELLS {
        table.app.toasts.error(text!(table.too_many, limit = format_number(limits::CELLS as i64)));
        return None;
    }
    Some((ids, columns))
}
