//! Choosing what a list or a board is sorted by.

use domain::{Order, SortKey};
use leptos::prelude::*;

use super::app_state::AppState;
use crate::{platform::url_state::UrlState, ui::Item};

/// An item for each of these keys, and for each property.
pub fn sort_items(AppState { url_state, catalog, .. }: AppState, keys: &[SortKey]) -> Vec<Item> {
    let properties = catalog.get_untracked().properties.into_iter().map(|property| SortKey::Property(property.name));
    let items = keys.iter().cloned().chain(properties).map(|key| {
        let current = url_state.view.read_untracked().order.by == key;
        let item = Item::new(key_name(&key), move || sort_by(url_state, key.clone())).checked(current);
        if current { item.hint(text!(list.reverse)) } else { item }
    });
    items.collect()
}

pub fn board_sort_menu(app: AppState) {
    let by_hand =
        Item::new(text!(board.by_hand), move || app.url_state.change_view(|view| view.order = Order::default()));
    let by_hand = by_hand.checked(!app.url_state.view.read_untracked().order.sorts_board());
    app.overlay
        .menu(text!(list.sort), [by_hand].into_iter().chain(sort_items(app, &[SortKey::Title, SortKey::Created])));
}

/// Choosing the same key again reverses it.
pub fn sort_by(url_state: UrlState, by: SortKey) {
    url_state.change_view(|view| {
        let descending = if view.order.by == by {
            !view.order.descending
        } else {
            matches!(by, SortKey::Updated | SortKey::Created)
        };
        view.order = Order { by, descending };
    });
}

pub fn key_name(key: &SortKey) -> String {
    match key {
        SortKey::Updated => text!(list.updated),
        SortKey::Created => text!(list.created),
        SortKey::Title => text!(editor.title),
        SortKey::Column => text!(details.column),
        SortKey::Property(name) => name.clone(),
    }
}
