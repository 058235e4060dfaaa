//! What can be done with a column.

use domain::{Column, ColumnEdit, ColumnId, ColumnPlace, limits};
use leptos::prelude::*;

use super::state::BoardState;
use crate::{
    sync::edits::Edit,
    ui::{Icon, Item},
    widgets::{app_state::AppState, questions::Question},
};

pub fn column_menu(state: BoardState, id: ColumnId) {
    lazily!(menu(state: BoardState, id: ColumnId));
}

fn menu(state: BoardState, id: ColumnId) {
    let (app, data) = (state.app, state.data.read_untracked());
    let columns = &data.board.columns;
    let Some(index) = columns.iter().position(|column| column.id == id) else { return };
    let Column { name, finished, wip_limit, collapsed, total, cards, .. } = columns[index].clone();
    let update = |label, edit| app.item(label, Edit::UpdateColumn(id, edit));
    let shift = |label, before: usize| {
        let place = columns.get(before).map_or(ColumnPlace::Last, |column| ColumnPlace::Before(column.id));
        update(label, ColumnEdit { place: Some(place), ..Default::default() })
    };
    let others: Vec<_> =
        columns.iter().filter(|other| other.id != id).map(|other| (other.id, other.name.clone())).collect();
    let delete = (!others.is_empty()).then(|| {
        match app.catalog.read_untracked().column(id).map_or(0, |(_, whole)| whole.total + whole.archived) {
            0 => app.item(text!(board.delete_column), Edit::DeleteColumn { id, move_to: None }),
            _ => Item::new(text!(board.delete_column) + "…", move || destinations(app, id, &others)),
        }
    });
    // Under a filter it would take cards that are not on screen.
    let can_archive = total > 0 && app.url_state.filters.read_untracked().is_empty();
    let items = [
        Some(Item::new(text!(common.rename), move || rename(app, id, &name)).icon(Icon::Pencil)),
        Some(
            update(text!(board.finished), ColumnEdit { finished: Some(!finished), ..Default::default() })
                .icon(Icon::Select)
                .checked(finished),
        ),
        Some(Item::new(text!(board.set_limit), move || limit(app, id, wip_limit)).icon(Icon::Number)),
        (!cards.is_empty() && !collapsed).then(|| {
            Item::new(text!(board.select_all), move || state.select(cards.iter().map(|card| card.id)))
                .icon(Icon::Checkbox)
        }),
        can_archive.then(|| app.item(text!(archive.column), Edit::ArchiveColumn(id)).icon(Icon::Archive)),
        index.checked_sub(1).map(|left| shift(text!(board.move_left), left).icon(Icon::Left)),
        (index + 1 < columns.len()).then(|| shift(text!(board.move_right), index + 2).icon(Icon::Right)),
        Some(
            app.item(
                if collapsed { text!(board.expand) } else { text!(board.collapse) },
                Edit::Collapse(id, !collapsed),
            )
            .icon(Icon::Shrink),
        ),
        delete.map(|item| item.icon(Icon::Trash).danger()),
    ];
    app.overlay.menu(text!(board.column_options), items.into_iter().flatten());
}

fn rename(app: AppState, id: ColumnId, name: &str) {
    app.overlay.ask(Question::text(text!(board.column_name), name), move |name| {
        app.edits.make(Edit::UpdateColumn(id, ColumnEdit { name: Some(name), ..Default::default() }));
    });
}

fn limit(app: AppState, id: ColumnId, current: Option<u32>) {
    let value = current.map(|limit| limit.to_string()).unwrap_or_default();
    let question = Question {
        label: text!(board.limit),
        value,
        kind: "number",
        autocomplete: "off",
        optional: true,
        hint: text!(board.limit_hint),
    };
    app.overlay.ask(question, move |typed| match if typed.is_empty() { Ok(0) } else { typed.parse() } {
        Ok(limit) => {
            app.edits.make(Edit::UpdateColumn(id, ColumnEdit { wip_limit: Some(limit), ..Default::default() }))
        }
        Err(_) => app.toasts.error(text!(board.bad_limit, limit = limits::WIP_LIMIT)),
    });
}

fn destinations(app: AppState, id: ColumnId, others: &[(ColumnId, String)]) {
    let items = others.iter().map(|(move_to, name)| {
        app.item(text!(board.cards_to, name), Edit::DeleteColumn { id, move_to: Some(*move_to) })
    });
    app.overlay.menu(text!(board.delete_column), items);
}
