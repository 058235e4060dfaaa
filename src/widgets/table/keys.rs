//! Working a table from the keyboard. A letter begins a cell's new value, but on a title or on ticked rows it is a shortcut.

use domain::{Edit, Lower, NoteId, NoteSummary, PropertyKind, limits};
use leptos::{ev::KeyboardEvent, prelude::*};
use web_sys::Element;

use super::{
    clipboard, editor,
    state::{LINE, Range, Table},
};
use crate::{
    platform::{keyboard, session},
    widgets::{
        note_menu::{move_menu, note_menu},
        selection_bar::select,
        tag_menus::tag_picker,
        triage,
    },
};

pub fn press(table: Table, event: &KeyboardEvent) {
    let key = event.key();
    let is_for_control = matches!(event_target::<Element>(event).closest("thead, button:not([tabindex])"), Ok(Some(_)));
    if !is_for_control && keyboard::pressed(event, &key) && untrack(|| act(table, &key, event)).is_some() {
        event.prevent_default();
    }
}

/// `None` if the key is left to the browser and to the page.
fn act(table: Table, key: &str, event: &KeyboardEvent) -> Option<()> {
    let Some(Range { rows, columns, cursor: (row, column) }) = table.range.get() else {
        return key.starts_with("Arrow").then(|| table.go((0, 0), false))?.map(|()| table.focus());
    };
    let (app, shift) = (table.app, event.shift_key());
    // AltGr, which types letters, is reported as both.
    let command = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    let (far, page) =
        (if command { usize::MAX / 2 } else { 1 }, (table.scroller.get()?.client_height() / LINE - 3).max(1) as usize);
    let go = |cell| table.go(cell, shift).map(|()| table.focus());
    let (ticked, kind) = (table.selection.get(), table.columns.read().get(column)?.kind());
    let in_range = || table.ids.read().get(rows.clone()).unwrap_or_default().to_vec();
    let key = if key.chars().count() == 1 { key.lower() } else { key.to_owned() };
    match &*key {
        _ if event.alt_key() && key.starts_with("Arrow") => None,
        "ArrowUp" => go((row.saturating_sub(far), column)),
        "ArrowDown" => go((row + far, column)),
        "ArrowLeft" => go((row, column.saturating_sub(far))),
        "ArrowRight" => go((row, column + far)),
        "PageUp" => go((row.saturating_sub(page), column)),
        "PageDown" => go((row + page, column)),
        "Home" => go((if command { 0 } else { row }, 0)),
        "End" => go((if command { usize::MAX } else { row }, usize::MAX)),
        "a" if command => {
            table.place((usize::MAX, usize::MAX), false).and_then(|_| table.place((0, 0), true)).map(drop)
        }
        "d" if command => clipboard::fill_down(table).or(Some(())),
        _ if command => None,
        "Escape" if rows.start() != rows.end() || columns.start() != columns.end() => table.go((row, column), false),
        "Escape" if app.url_state.note.get().is_none() && !ticked.is_empty() => {
            table.selection.set(Vec::new());
            Some(())
        }
        " " if shift => {
            tick(table, &in_range());
            Some(())
        }
        " " if kind != Some(PropertyKind::Checkbox) => {
            app.url_state.open_note(Some(*table.ids.read().get(row)?));
            Some(())
        }
        "Enter" | "F2" | " " => editor::open(table, None).or(Some(())),
        "Delete" | "Backspace" if table.ids.read().get(row).is_some_and(|id| ticked.contains(id)) => {
            app.edits.make(Edit::Trash(ticked));
            Some(())
        }
        "Delete" | "Backspace" if columns == (0..=0) => {
            app.edits.make(Edit::Trash(in_range()));
            Some(())
        }
        "Delete" | "Backspace" => clipboard::clear(table).or(Some(())),
        "ContextMenu" => editor::beside_cursor(table).map(|note| note_menu(app, &note, Vec::new())),
        _ if key.chars().count() > 1 && key != "Dead" => None,
        _ if column == 0 || !ticked.is_empty() => {
            shortcut(table, &key, if ticked.is_empty() { in_range() } else { ticked })
        }
        // The field opens before the key has had its effect, which it then has there.
        _ => {
            event.stop_propagation();
            editor::open(table, key.chars().next()).map_or(Some(()), |()| None)
        }
    }
}

fn shortcut(table: Table, key: &str, ids: Vec<NoteId>) -> Option<()> {
    let (app, here) = (table.app, editor::beside_cursor(table)?);
    let act: triage::Act = match key {
        "x" => {
            tick(table, &table.selected()?.0);
            return Some(());
        }
        "." => {
            note_menu(app, &here, Vec::new());
            return Some(());
        }
        "m" if session::may_write() => |app, notes| move_menu(app, notes, || {}),
        "t" if session::may_write() => tag_picker,
        _ => triage::action(key)?,
    };
    if ids.len() > limits::SELECTION {
        app.toasts.error(text!(board.selection_full, limit = limits::SELECTION));
        return Some(());
    }
    let notes: Option<Vec<NoteSummary>> =
        app.rows.shown.with(|shown| ids.iter().map(|id| Some(shown.summary(shown.notes.get(id)?))).collect());
    notes.map_or_else(|| app.toasts.error(text!(table.loading)), |notes| act(app, &notes));
    Some(())
}

/// Takes the ticks away if all of them have one.
fn tick(table: Table, ids: &[NoteId]) {
    match ids.iter().all(|id| table.selection.read().contains(id)) {
        true => table.selection.write().retain(|id| !ids.contains(id)),
        false => select(table.app, table.selection, ids),
    }
}
