//! The lines of a table: a note's row, a group's heading, the line that adds a note, and the totals.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use domain::{Field, NoteSummary, PropertyKind, PropertyValue, replica::Group};
use leptos::{html::Tr, prelude::*};

use super::state::{Column, Editing, Line, Table};
use crate::{
    platform::{
        language,
        names::{note_title, value_text},
    },
    ui::{Icon, MenuButton, Today},
    widgets::{
        fields::{choice_labels, groups::group_label},
        note_labels::{column_label, date_badge, face_key, is_settled, pin_mark, place_label, tag_label},
        note_menu::note_menu,
        selection_bar::select,
    },
};

#[derive(Clone)]
pub struct Drawn {
    /// Its index among the lines.
    pub at: usize,
    pub line: Line,
    /// Of a row, once that has been fetched.
    pub note: Option<NoteSummary>,
    /// Each with whether it is near the screen.
    pub columns: Arc<Vec<(Column, bool)>>,
    /// Differs whenever the line would look different.
    pub key: u64,
}

impl Drawn {
    pub fn new(at: usize, line: Line, note: Option<NoteSummary>, columns: Arc<Vec<(Column, bool)>>) -> Self {
        let mut hasher = DefaultHasher::new();
        let look = note.as_ref().map(|it| {
            (
                face_key(it),
                it.updated_at.timestamp() / 60,
                it.card.as_ref().map(|card| (&card.board, &card.column_name)),
            )
        });
        (at, line, look, &columns).hash(&mut hasher);
        Self { at, line, note, columns, key: hasher.finish() }
    }
}

pub fn cell_id(row: usize, column: usize) -> String {
    format!("cell-{row}-{column}")
}

pub fn draw(table: Table, Drawn { at, line, note, columns, .. }: Drawn) -> AnyView {
    let key = move |group: usize| {
        table.listing.with(|it| Some(it.as_ref()?.groups.get(group)?.key.clone())).unwrap_or_default()
    };
    match line {
        Line::Row(_, index) => row(table, (at, index), note, &columns),
        Line::Heading(group) => view! {
            <tr class="heading" aria-rowindex=at + 2>
                {move || totals(table, Some(group))}
            </tr>
        }
        .into_any(),
        Line::New(group) => view! {
            <tr class="new" aria-rowindex=at + 2>
                <td>
                    <button on:click=move |_| {
                        table.editing.set(Some(Editing::New(untrack(|| key(group)))))
                    }>{Icon::Plus.draw()} {text!(table.new_row)}</button>
                </td>
                <td colspan=columns.len()></td>
            </tr>
        }
        .into_any(),
    }
}

fn row(table: Table, (at, index): (usize, usize), note: Option<NoteSummary>, columns: &[(Column, bool)]) -> AnyView {
    let (element, id) = (NodeRef::<Tr>::new(), note.as_ref().map(|note| note.id));
    // The cells are marked directly, as a signal for each would make a row slow to draw.
    let marked = Memo::new(move |_| {
        let range = table.range.get().filter(|range| range.rows.contains(&index))?;
        Some((range.columns, (range.cursor.0 == index).then_some(range.cursor.1)))
    });
    Effect::new(move |was_marked: Option<bool>| {
        let (Some(row), marked) = (element.get(), marked.get()) else { return false };
        let cells = std::iter::successors(row.first_element_child(), |cell| cell.next_element_sibling());
        for (at, cell) in cells.enumerate().take_while(|_| marked.is_some() || was_marked == Some(true)) {
            let is_selected = marked.as_ref().is_some_and(|(columns, _)| columns.contains(&at));
            _ = if is_selected {
                cell.set_attribute("aria-selected", "true")
            } else {
                cell.remove_attribute("aria-selected")
            };
            _ = cell
                .class_list()
                .toggle_with_force("cursor", marked.as_ref().is_some_and(|(_, cursor)| *cursor == Some(at)));
        }
        marked.is_some()
    });
    let cells = columns.iter().enumerate().skip(1).map(|(at, (column, is_near))| {
        let class = (column.kind() == Some(PropertyKind::Number)).then_some("number");
        view! {
            <td id=cell_id(index, at) class=class>
                {note.as_ref().filter(|_| *is_near).and_then(|note| content(table, note, column))}
            </td>
        }
    });
    let cells = cells.collect_view();
    view! {
        <tr
            node_ref=element
            aria-rowindex=at + 2
            aria-busy=id.is_none().then_some("true")
            data-note=id.map(|id| id.to_string())
            class:open=move || id.is_some() && table.app.url_state.note.get() == id
            class:ticked=move || id.is_some_and(|id| table.selection.read().contains(&id))
        >
            <th scope="row" id=cell_id(index, 0)>
                {note.map(|note| title(table, note))}
            </th>
            {cells}
            <td aria-hidden="true"></td>
        </tr>
    }
    .into_any()
}

fn title(Table { app, selection, .. }: Table, note: NoteSummary) -> AnyView {
    let (id, name, pinned) = (note.id, note_title(&note.title), note.pinned);
    let is_ticked = move || selection.read().contains(&id);
    let tick = move |event| {
        if is_ticked() {
            selection.write().retain(|other| *other != id)
        } else {
            select(app, selection, &[id])
        }
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(is_ticked());
    };
    view! {
        <div>
            <input
                type="checkbox"
                tabindex="-1"
                aria-label=text!(board.select, name = &name)
                prop:checked=is_ticked
                on:change=tick
            />
            <a href=move || app.url_state.with_note(Some(id)) tabindex="-1">
                {pin_mark(pinned)}
                {name.clone()}
            </a>
            <MenuButton
                label=text!(common.options, name = &name)
                open=move || note_menu(app, &note, Vec::new())
                attr:tabindex="-1"
            />
        </div>
    }
    .into_any()
}

fn content(table: Table, note: &NoteSummary, Column { field, property }: &Column) -> Option<AnyView> {
    let labels = |labels: Vec<AnyView>| view! { <span class="labels">{labels}</span> }.into_any();
    let when = |instant| {
        let today = Today::get();
        view! { <small>{move || today.label_instant(instant)}</small> }.into_any()
    };
    let Some(property) = property else {
        return Some(match field {
            Field::Column => {
                let label = if table.board.is_some() { column_label } else { place_label };
                view! { <span class="note-meta">{label(note.card.as_ref()?)}</span> }.into_any()
            }
            Field::Created => when(note.created_at),
            Field::Updated => when(note.updated_at),
            _ => labels(note.tags.iter().cloned().map(tag_label).collect()),
        });
    };
    let value = note.properties.iter().find(|named| named.name == property.name).map(|named| &named.value);
    if property.kind == PropertyKind::Checkbox {
        let is_checked = value == Some(&PropertyValue::Checked(true));
        let label = if is_checked { text!(common.yes) } else { text!(common.no) };
        return Some(
            view! {
                <span class="box" role="img" aria-label=label>
                    {is_checked.then(|| Icon::Check.draw())}
                </span>
            }
            .into_any(),
        );
    }
    Some(match value? {
        date if date.day().is_some() => {
            date_badge(&property.name, date, property.is_due_date() && !is_settled(note), None)
        }
        value if property.kind.has_options() || property.kind.has_several() => labels(choice_labels(property, value)),
        value => value_text(value).into_any(),
    })
}

/// The cells that count and add up one group, or else all the rows.
pub fn totals(table: Table, group: Option<usize>) -> Option<AnyView> {
    let (listing, columns) = (table.listing.read(), table.columns.read());
    let listing = listing.as_ref()?;
    let groups: &[Group] = group.map_or(Some(&listing.groups[..]), |at| listing.groups.get(at..=at))?;
    let total = |column: &Column| {
        let property =
            column.property.as_ref().filter(|it| matches!(it.kind, PropertyKind::Number | PropertyKind::Checkbox));
        let sums =
            groups.iter().flat_map(|group| &group.sums).filter(|(id, _)| property.is_some_and(|it| it.id == *id));
        // Adding the groups must not show the last digits of a binary fraction.
        let sum = sums
            .map(|(_, sum)| *sum)
            .reduce(|a, b| Some(((a + b) * 1e9).round() / 1e9).filter(|it| it.abs() < 1e6).unwrap_or(a + b));
        let words = sum.map(|sum| language::numerals().write(sum)).map(|number| match column.kind() {
            Some(PropertyKind::Checkbox) => text!(table.ticked, number),
            _ => text!(table.sum, number),
        });
        view! { <td class:number=column.kind() == Some(PropertyKind::Number)>{words}</td> }
    };
    let first = match (group, &listing.by) {
        (Some(_), Some(field)) => {
            let (label, key) = (group_label(&table.app.catalog.read(), field, &groups[0].key), groups[0].key.clone());
            let is_open = !table.folded.read().contains(&key);
            let fold = move |_| {
                table
                    .folded
                    .update(|folded| if is_open { folded.push(key.clone()) } else { folded.retain(|it| *it != key) });
                table.focus();
            };
            view! {
                <button aria-expanded=is_open.to_string() on:click=fold>
                    {Icon::Chevron.draw()}
                    {label}
                    <small>{groups[0].total}</small>
                </button>
            }
            .into_any()
        }
        _ => text!(note.total, count = listing.total).into_any(),
    };
    let others = columns.iter().skip(1).map(total).collect_view();
    Some(
        view! {
            <th scope="row">{first}</th>
            {others}
            <td aria-hidden="true"></td>
        }
        .into_any(),
    )
}
