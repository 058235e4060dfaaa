//! Editing one cell. Its field floats over the table, and so outlasts its row being drawn anew or scrolled away.

use domain::{Edit, Field, NoteId, NoteSummary, PropertyKind, PropertyValue};
use leptos::{ev, html::Div, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use super::{
    lines::cell_id,
    state::{Editing, LINE, Line, Table, extent},
    titles::title_input,
};
use crate::{
    platform::{browser, keyboard, session},
    widgets::{
        fields::{Escape, choose, value_input},
        note_menu::move_menu,
        tag_menus::tag_picker,
    },
};

/// The note that has the cursor, with the next menu set to open beside its cell.
pub fn beside_cursor(table: Table) -> Option<NoteSummary> {
    let (row, column) = table.range.get_untracked()?.cursor;
    _ = browser::find(&format!("#{}", cell_id(row, column))).map(|cell| table.app.overlay.beside(&cell));
    let shown = table.app.rows.shown.read_untracked();
    Some(shown.summary(shown.notes.get(table.ids.read_untracked().get(row)?)?))
}

/// Edits the cell that has the cursor. `first_key` is being pressed, and begins its new value.
pub fn open(table: Table, first_key: Option<char>) -> Option<()> {
    let (app, cursor) = (table.app, table.range.get_untracked()?.cursor);
    let column = table.columns.read_untracked().get(cursor.1).filter(|_| session::may_write())?.clone();
    table.go(cursor, false);
    let note = beside_cursor(table)?;
    match (&column.field, &column.property) {
        (Field::Column, _) => move_menu(app, &[note], || {}),
        (Field::Tags, _) => tag_picker(app, &[note]),
        (_, Some(property)) if property.kind == PropertyKind::Checkbox => {
            let is_checked =
                note.properties.iter().any(|it| it.name == property.name && it.value == PropertyValue::Checked(true));
            first_key.is_none().then(|| {
                app.edits.make(Edit::SetValue(note.id, property.id, Some(PropertyValue::Checked(!is_checked))))
            })?;
        }
        (_, Some(property)) if property.kind.has_options() || property.kind.has_several() => {
            choose(app, note.id, property)
        }
        (Field::Title, _) | (_, Some(_)) => table.editing.set(Some(Editing::Cell(note.id, column.field, first_key))),
        _ => return None,
    }
    Some(())
}

pub fn field(table: Table, editing: Editing) -> AnyView {
    let (frame, own) = (NodeRef::<Div>::new(), StoredValue::new(editing.clone()));
    let place = Memo::new(move |_| {
        let (lines, listing) = (table.lines.read(), table.listing.read());
        match &*own.read_value() {
            Editing::Cell(note, field, _) => Option::zip(
                lines.iter().position(|line| matches!(line, Line::Row(id, _) if id == note)),
                table.columns.read().iter().position(|column| column.field == *field),
            ),
            Editing::New(key) => {
                let group = listing.as_ref()?.groups.iter().position(|group| group.key == *key).unwrap_or_default();
                Some((lines.iter().position(|line| *line == Line::New(group))?, 0))
            }
        }
    });
    // In a task, since a blur may come while it is being taken away.
    let close = move || {
        let Some(own) = own.try_get_value() else { return };
        spawn_local(
            async move { _ = table.editing.try_maybe_update(|now| (now.take_if(|now| *now == own).is_some(), ())) },
        );
    };
    Effect::new(move || match place.get() {
        Some((line, column)) => _ = table.reveal(line, column),
        None => close(),
    });
    let replaces = matches!(editing, Editing::Cell(.., Some(_)));
    Effect::new(move || {
        let Some(input) = frame.get().and_then(|frame| frame.query_selector("input").ok()?) else { return };
        let input: HtmlInputElement = input.unchecked_into();
        _ = input.focus();
        if replaces { input.select() } else { _ = input.set_selection_range(u32::MAX, u32::MAX) }
    });

    let is_new = matches!(editing, Editing::New(_));
    let key = move |event: ev::KeyboardEvent| {
        let pressed = |key| keyboard::pressed(&event, key);
        let step = if event.shift_key() { -1 } else { 1 };
        let (down, right) = match () {
            () if pressed("Escape") => (0, 0),
            () if pressed("Enter") && !event.default_prevented() => (step, 0),
            () if pressed("Tab") && !is_new => (0, step),
            () => return,
        };
        event.prevent_default();
        table.focus();
        if let Some((row, column)) = table.range.get_untracked().map(|range| range.cursor).filter(|_| !is_new) {
            table.go((row.saturating_add_signed(down), column.saturating_add_signed(right)), false);
        }
    };
    let style = move || {
        let (line, column) = place.get()?;
        let (left, width) = extent(column)?;
        Some(format!("top: {}px; left: {left}px; width: {width}px", (line as i32 + 1) * LINE))
    };
    let input = match editing {
        Editing::Cell(note, Field::Title, _) => title_input(table, Some(note), Vec::new()),
        Editing::Cell(note, field, first_key) => typed_input(table, note, &field, first_key).into_any(),
        Editing::New(key) => title_input(table, None, key),
    };
    // The focus stays with the field when it is the window that has lost it.
    let leave = move |event: ev::FocusEvent| _ = (!browser::has_focus(&event_target(&event))).then(close);
    view! {
        <div class="cell-editor" node_ref=frame style=style on:keydown=key on:focusout=leave>
            {input}
        </div>
    }
    .into_any()
}

fn typed_input(table: Table, note: NoteId, field: &Field, first_key: Option<char>) -> Option<AnyView> {
    let property = table.app.catalog.read_untracked().property_of(field)?.clone();
    let (id, rows) = (property.id, table.app.rows);
    let value = Memo::new(move |_| rows.shown.read().notes.get(&note)?.value(id).cloned());
    Some(value_input(note, Memo::new(move |_| property.clone()), value, Escape::Discards, first_key))
}
