//! The list's order and layout.

use domain::{Order, SortKey};
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    ui::{Icon, IconButton},
    widgets::{
        app_state::AppState,
        display::DisplayButton,
        filters::SaveView,
        sorting::{key_name, sort_items},
    },
};

pub fn tools() -> AnyView {
    let app @ AppState { url_state, .. } = AppState::get();
    let order = Memo::new(move |_| url_state.view.read().order.clone());
    let is_ranked = move || *order.read() == Order::default() && !url_state.filters.read().search.is_empty();
    let arrow = move || if order.read().descending { Icon::Down } else { Icon::Up };
    let open = move |event: MouseEvent| {
        let keys = [SortKey::Updated, SortKey::Created, SortKey::Title, SortKey::Column];
        app.overlay.at(&event).menu(text!(list.sort), sort_items(app, &keys));
    };
    let layout = move |icon, label, table: bool| {
        let pressed = move || url_state.view.with(|view| view.table == table && view.calendar.is_none()).to_string();
        view! {
            <IconButton
                icon
                label
                attr:aria-pressed=pressed
                on:click=move |_| url_state.change_view(|view| view.lay_out((table, None)))
            />
        }
    };
    view! {
        <SaveView board=None />
        <button class="button quiet" aria-haspopup="menu" on:click=open>
            {move || arrow().draw()}
            <span class="unseen">{text!(list.sort)}</span>
            <span>{move || if is_ranked() { text!(list.best_match) } else { key_name(&order.read().by) }}</span>
        </button>
        {layout(Icon::List, text!(list.as_list), false)}
        {layout(Icon::Table, text!(list.as_table), true)}
        <DisplayButton board=None />
    }
    .into_any()
}
