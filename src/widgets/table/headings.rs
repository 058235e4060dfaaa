//! The headings of a table's columns, which sort, move, resize and hide them.

use domain::Field;
use leptos::{ev, prelude::*};
use web_sys::Element;

use super::state::{Column, Table, WIDTHS};
use crate::{
    platform::{names::field_name, session},
    ui::{Each, Icon, IconButton, Item, MenuButton},
    widgets::{
        display::{change_fields, current_fields, field_icon, fields_menu, show_field},
        property_menus::property_items,
        sorting::sort_by,
    },
};

/// In pixels, for the menu's "Wider" and "Narrower".
const STEP: u16 = 60;

pub fn width(table: Table, column: &Column) -> u16 {
    let view = table.app.url_state.view.get().on_board(table.board, &table.app.catalog.read());
    let mut widths = table.resizing.get().into_iter().chain(view.widths);
    let width = widths.find(|(field, _)| *field == column.field).map_or(column.usual_width(), |(_, width)| width);
    width.clamp(*WIDTHS.start(), *WIDTHS.end())
}

pub fn head(table: Table) -> AnyView {
    let held = StoredValue::new(None);
    let choose = move |event: ev::MouseEvent| {
        table.app.overlay.at(&event);
        fields_menu(table.app, table.board);
    };
    view! {
        <thead>
            <tr aria-rowindex="1">
                <Each
                    each=move || table.columns.get()
                    key=Clone::clone
                    children=move |column| heading(table, column, held)
                />
                <td>
                    <IconButton
                        icon=Icon::Plus
                        label=text!(fields.choose)
                        attr:aria-haspopup="listbox"
                        on:click=choose
                    />
                </td>
            </tr>
        </thead>
    }
    .into_any()
}

/// `held` is the column that is being dragged.
fn heading(table: Table, column: Column, held: StoredValue<Option<Field>>) -> AnyView {
    let (url_state, name, key) = (table.app.url_state, field_name(&column.field), column.field.sort_key());
    let (icon, is_title) =
        (field_icon(&table.app.catalog.read_untracked(), &column.field), column.field == Field::Title);
    let (column, key) = (StoredValue::new(column), StoredValue::new(key));
    let field = move || column.read_value().field.clone();
    let descending = move || {
        let order = url_state.view.read().order.clone();
        let is_by_hand = table.board.is_some() && !order.sorts_board() && order.descending;
        (!is_by_hand && Some(&order.by) == key.read_value().as_ref()).then_some(order.descending)
    };
    let sort = move |event: ev::MouseEvent| match key.get_value() {
        Some(key) => sort_by(url_state, key),
        None => {
            table.app.overlay.at(&event);
            menu(table, column.get_value());
        }
    };

    // Where the press began, and the width then.
    let grip = StoredValue::new(None);
    let grab = move |event: ev::PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
        grip.set_value(Some((event.client_x(), untrack(|| width(table, &column.read_value())))));
    };
    let pull = move |event: ev::PointerEvent| {
        if let Some((from, width)) = grip.get_value() {
            table.resizing.set(Some((field(), (i32::from(width) + event.client_x() - from).clamp(0, 2_000) as u16)));
        }
    };
    let release = move |_| {
        grip.set_value(None);
        if let Some((field, width)) = table.resizing.get_untracked() {
            resize(table, &field, width);
            // The address follows a moment later.
            request_animation_frame(move || _ = table.resizing.try_set(None));
        }
    };
    view! {
        <th
            scope="col"
            aria-sort=move || descending().map(|down| if down { "descending" } else { "ascending" })
            style:width=move || {
                if is_title { "var(--frozen)".into() } else { format!("{}px", width(table, &column.read_value())) }
            }
            on:dragover=move |event| _ = (!is_title && held.read_value().is_some()).then(|| event.prevent_default())
            on:drop=move |_| _ = held.write_value().take().map(|moved| shift(table, &moved, &field()))
        >
            <div
                draggable=(!is_title).to_string()
                on:dragstart=move |_| held.set_value(Some(field()))
                on:dragend=move |_| _ = held.try_set_value(None)
            >
                <button on:click=sort>
                    {icon.draw()} <span>{name.clone()}</span>
                    {move || descending().map(|down| if down { Icon::Down.draw() } else { Icon::Up.draw() })}
                </button>
                <MenuButton
                    label=text!(table.column_options, name = &name)
                    open=move || menu(table, column.get_value())
                />
            </div>
            <span class="edge" on:pointerdown=grab on:pointermove=pull on:lostpointercapture=release></span>
        </th>
    }
    .into_any()
}

fn menu(table: Table, column: Column) {
    let (app, columns, width) = (table.app, table.columns.get_untracked(), untrack(|| width(table, &column)));
    let Some(at) = columns.iter().position(|other| other.field == column.field) else { return };
    let item = |label, act: Box<dyn Fn(Field) + Send + Sync>| {
        let field = column.field.clone();
        Item::new(label, move || act(field.clone()))
    };
    let past = |label, index: usize| {
        let other = columns.get(index).filter(|_| at > 0 && index > 0)?.field.clone();
        Some(item(label, Box::new(move |field| shift(table, &field, &other))))
    };
    let is_group = app.url_state.view.read_untracked().group.as_ref() == Some(&column.field);
    let group = move |field| app.url_state.change_view(|view| view.group = Some(field).filter(|_| !is_group));
    let items = [
        column
            .field
            .can_group(&app.catalog.read_untracked())
            .then(|| item(text!(table.group), Box::new(group)).icon(Icon::Lanes).checked(is_group)),
        past(text!(board.move_left), at.saturating_sub(1)).map(|item| item.icon(Icon::Left)),
        past(text!(board.move_right), at + 1).map(|item| item.icon(Icon::Right)),
        Some(item(text!(table.wider), Box::new(move |field| resize(table, &field, width + STEP))).icon(Icon::Expand)),
        Some(
            item(text!(table.narrower), Box::new(move |field| resize(table, &field, width - STEP))).icon(Icon::Shrink),
        ),
        (at > 0).then(|| {
            item(text!(table.hide), Box::new(move |field| show_field(app, table.board, &field, false)))
                .icon(Icon::EyeOff)
        }),
    ];
    let own =
        column.property.iter().filter(|_| session::may_write()).flat_map(|property| property_items(app, property));
    app.overlay.actions(field_name(&column.field), items.into_iter().flatten().chain(own).collect());
}

/// Puts a column where another is.
fn shift(table: Table, moved: &Field, other: &Field) {
    let mut fields = untrack(|| current_fields(table.app, table.board));
    if let [Some(from), Some(to)] = [moved, other].map(|field| fields.iter().position(|it| it == field)) {
        let moved = fields.remove(from);
        fields.insert(to, moved);
        change_fields(table.app, table.board, &|view| view.fields.clone_from(&fields));
    }
}

fn resize(table: Table, field: &Field, width: u16) {
    change_fields(table.app, table.board, &|view| {
        view.widths.retain(|(other, _)| other != field);
        view.widths.push((field.clone(), width.clamp(*WIDTHS.start(), *WIDTHS.end())));
    });
}
