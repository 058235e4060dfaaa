//! The list's order and layout.

use domain::{Order, SortKey};
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    platform::url_state::UrlState,
    ui::{Icon, IconButton, Item},
    widgets::app_state::AppState,
};

#[component]
pub fn ListTools() -> impl IntoView {
    let AppState { url_state, catalog, overlay, .. } = AppState::get();
    let order = Memo::new(move |_| url_state.view.read().order.clone());
    let is_ranked = move || *order.read() == Order::default() && !url_state.filters.read().search.is_empty();
    let arrow = move || if order.read().descending { Icon::Down } else { Icon::Up };
    let open = move |event: MouseEvent| {
        let properties = catalog.get().properties.into_iter().map(|property| SortKey::Property(property.name));
        let keys = [SortKey::Updated, SortKey::Created, SortKey::Title, SortKey::Column].into_iter().chain(properties);
        let items = keys.map(|key| {
            let current = order.read().by == key;
            let item = Item::new(key_name(&key), move || sort_by(url_state, key.clone())).checked(current);
            if current { item.hint(text!(list.reverse)) } else { item }
        });
        overlay.at(&event).menu(text!(list.sort), items);
    };
    let layout = move |icon, label, table: bool| {
        let pressed = move || (url_state.view.read().table == table).to_string();
        view! {
            <IconButton
                icon
                label
                attr:aria-pressed=pressed
                on:click=move |_| url_state.change_view(|view| view.table = table)
            />
        }
    };
    view! {
        <button class="button quiet" aria-haspopup="menu" on:click=open>
            {move || arrow().draw()}
            <span class="unseen">{text!(list.sort)}</span>
            <span>{move || if is_ranked() { text!(list.best_match) } else { key_name(&order.read().by) }}</span>
        </button>
        {layout(Icon::List, text!(list.as_list), false)}
        {layout(Icon::Table, text!(list.as_table), true)}
    }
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
