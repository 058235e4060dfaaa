//! The table's element, and what a pointer does in it.

use std::sync::Arc;

use domain::{PropertyKind, limits};
use leptos::{ev, html::Tbody, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use super::{
    clipboard, editor,
    headings::{self, width},
    keys,
    lines::{self, Drawn},
    state::{LINE, Line, Table},
};
use crate::{
    platform::{browser, names::board_name},
    ui::{Each, Viewport},
};

/// Drawing a screenful of wide rows at once would hold the page for too long.
const ROWS_A_FRAME: usize = 8;
/// Only the cells near the screen are filled. This is how wide that is before it has been measured.
const FIRST_WIDTH: i32 = 1_400;
const STEP: i32 = 400;

pub fn grid(table: Table) -> AnyView {
    let (app, viewport, body) = (table.app, Viewport::default(), NodeRef::<Tbody>::new());
    let count = Memo::new(move |_| table.lines.read().len());
    let near = Memo::new(move |_| viewport.lines(count.get()));
    // In pixels, and in steps, so that scrolling sideways seldom draws the rows anew.
    let across = RwSignal::new(0..FIRST_WIDTH);
    let look = move || {
        let (Some(body), Some(frame)) =
            (body.try_get_untracked().flatten(), table.scroller.try_get_untracked().flatten())
        else {
            return;
        };
        viewport.follow(&body, count.get_untracked());
        let left = frame.scroll_left() / STEP * STEP;
        crate::sync::live::set(across, left..left + frame.client_width() + STEP);
    };
    let filled_columns = Memo::new(move |_| {
        let (across, mut right) = (across.get(), 0);
        let is_near = |column| {
            let left = right;
            right += i32::from(width(table, column));
            right > across.start && left < across.end
        };
        Vec::from_iter(table.columns.read().iter().map(is_near))
    });
    Effect::new(move || {
        count.track();
        request_animation_frame(look);
    });
    browser::listen(ev::resize, move |_| look());
    // A range's rows are fetched too, since copying cannot wait for them.
    app.rows.hold(Memo::new(move |_| {
        let (lines, ids, range) = (table.lines.read(), table.ids.read(), table.range.get());
        let seen = near.get().filter_map(|at| if let Line::Row(id, _) = lines.get(at)? { Some(*id) } else { None });
        let ahead = near.get().end..(near.get().end + limits::ROWS_FETCHED / 2).min(ids.len());
        let range = range.filter(|it| it.rows.clone().count() * it.columns.clone().count() <= limits::CELLS);
        let others = ahead.chain(range.into_iter().flat_map(|it| it.rows)).filter_map(|at| ids.get(at).copied());
        seen.chain(others).collect()
    }));
    let (before, next_frame) = (StoredValue::new(Vec::<Drawn>::new()), ArcTrigger::new());
    let drawn = move || {
        next_frame.track();
        let (lines, columns, shown) = (table.lines.read(), table.columns.get(), app.rows.shown.read());
        let (columns, mut filled, is_first) = (
            Arc::new(Vec::from_iter(columns.into_iter().zip(filled_columns.get()))),
            0,
            before.read_value().is_empty(),
        );
        let line = |at: usize| {
            let line = *lines.get(at)?;
            let row = if let Line::Row(id, _) = line { shown.notes.get(&id) } else { None };
            let new = Drawn::new(at, line, row.map(|row| shown.summary(row)), columns.clone());
            let old = before.with_value(|all| all.iter().find(|old| old.at == at).cloned());
            filled += usize::from(row.is_some() && old.as_ref().is_none_or(|old| old.key != new.key));
            Some(match old {
                _ if filled <= ROWS_A_FRAME || row.is_none() || is_first => new,
                Some(old) if old.line == line => old,
                _ => Drawn::new(at, line, None, columns.clone()),
            })
        };
        let drawn = Vec::from_iter(near.get().filter_map(line));
        if filled > ROWS_A_FRAME && !is_first {
            let next_frame = next_frame.clone();
            request_animation_frame(move || next_frame.notify());
        }
        before.set_value(drawn.clone());
        drawn
    };
    let spacer = move |lines: fn(std::ops::Range<usize>, usize) -> usize| {
        let height = move || format!("{}px", lines(near.get(), count.get()) as i32 * LINE);
        view! { <tr class="spacer" aria-hidden="true" style:height=height></tr> }
    };

    // Whether the cell had the cursor when it was pressed, for as long as the press is on it.
    let pressed = StoredValue::new(None);
    let press = move |event: ev::PointerEvent| {
        let cell = cell_of(&event).filter(|_| event.button() == 0);
        let had_cursor = table.range.get_untracked().is_some_and(|it| Some(it.cursor) == cell)
            && browser::find(".grid:focus").is_some();
        pressed.set_value(cell.map(|cell| (cell, had_cursor && !event.shift_key())));
        _ = cell.map(|cell| table.place(cell, event.shift_key()));
    };
    let sweep = move |event: ev::PointerEvent| {
        if let (Some(cell), Some((from, _)), 1, "mouse") =
            (cell_of(&event), pressed.get_value(), event.buttons(), &*event.pointer_type())
        {
            pressed.set_value(pressed.get_value().map(|(_, edits)| (from, edits && from == cell)));
            table.place(cell, true);
        }
    };
    let click = move |event: ev::MouseEvent| {
        let is_on = |selector| matches!(event_target::<Element>(&event).closest(selector), Ok(Some(_)));
        if let Some((cell, edits)) = pressed.write_value().take().filter(|_| !is_on("a, button, input")) {
            let is_box = table.columns.read_untracked()[cell.1].kind() == Some(PropertyKind::Checkbox);
            if if is_box { is_on(".box") && !event.shift_key() } else { edits } {
                editor::open(table, None);
            }
        } else if event.shift_key() && is_on("a") {
            event.prevent_default();
        }
    };
    clipboard::listen(table);
    Effect::new(move || {
        (_, _, _) = (app.url_state.note.track(), app.overlay.is_open(), table.editing.track());
        request_animation_frame(move || {
            if table.range.try_get_untracked().flatten().is_some() && browser::nothing_has_focus() {
                table.focus();
            }
        });
    });

    let label = move || {
        table
            .board
            .and_then(|id| Some(board_name(&app.catalog.read().board(id)?.link)))
            .unwrap_or_else(|| text!(nav.notes))
    };
    let active = move || {
        let (row, column) = table.range.get()?.cursor;
        let lines = table.lines.read();
        near.get()
            .any(|at| matches!(lines.get(at), Some(Line::Row(_, index)) if *index == row))
            .then(|| lines::cell_id(row, column))
    };
    let widths = move || Vec::from_iter(table.columns.read().iter().map(|it| width(table, it)));
    let others = move || format!("{}px", widths().iter().skip(1).map(|width| u32::from(*width)).sum::<u32>());
    view! {
        <div class="grid-frame" node_ref=table.scroller on:scroll=move |_| look()>
            <table
                class="grid"
                role="grid"
                tabindex="0"
                aria-label=label
                aria-multiselectable="true"
                aria-rowcount=move || count.get() + 2
                aria-activedescendant=active
                class:selecting=move || !table.selection.read().is_empty()
                style=("--others", others)
                style=("--title", move || format!("{}px", widths()[0]))
                on:keydown=move |event| keys::press(table, &event)
                on:focus=move |_| _ = table.range.read_untracked().is_none().then(|| table.place((0, 0), false))
            >
                {headings::head(table)}
                <tbody node_ref=body on:pointerdown=press on:pointerover=sweep on:click=click>
                    {spacer(|near, _| near.start)}
                    <Each each=drawn key=|line| line.key children=move |line| lines::draw(table, line) />
                    {spacer(|near, count| count - near.end)}
                </tbody>
                <tfoot>
                    <tr aria-rowindex=move || count.get() + 2>{move || lines::totals(table, None)}</tr>
                </tfoot>
            </table>
            <Each
                each=move || table.editing.get()
                key=Clone::clone
                children=move |editing| editor::field(table, editing)
            />
        </div>
    }
    .into_any()
}

/// The row and the column of the cell that an event is in.
fn cell_of(event: &Event) -> Option<(usize, usize)> {
    let id = event.target()?.unchecked_into::<Element>().closest("[id^=cell-]").ok()??.id();
    let (row, column) = id.strip_prefix("cell-")?.split_once('-')?;
    Some((row.parse().ok()?, column.parse().ok()?))
}
