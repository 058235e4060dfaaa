//! Notes as a table to work in. It knows all their ids, but draws and fetches only the rows that are near the screen.

mod cells;
mod clipboard;
mod editor;
mod grid;
mod headings;
mod keys;
mod lines;
mod state;
mod titles;

use domain::{BoardRef, limits};
use leptos::prelude::*;

use self::state::Table;
use super::{
    filters::{FilterBar, NoMatches},
    loading::spinner,
    selection_bar::{Selection, SelectionBar},
};

/// The notes of a board, or else of the list, under their filter bar. `tools` go at the end of that.
pub fn table(board: Option<BoardRef>, selection: Selection, tools: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let table = Table::new(board, selection);
    Effect::new(move || untrack(|| titles::resume(table.app)));
    let is_ready = Memo::new(move |_| table.listing.read().is_some());
    let end = move || {
        let (total, url_state) = (table.listing.read().as_ref()?.total, table.app.url_state);
        match total.checked_sub(limits::TABLE_ROWS) {
            Some(hidden @ 1..) => Some(view! { <p class="list-end">{text!(note.narrow, hidden)}</p> }.into_any()),
            _ if total == 0 && !url_state.view.read().filters.is_empty() => Some(view! { <NoMatches /> }.into_any()),
            _ => None,
        }
    };
    view! {
        <FilterBar filtering=table.filtering board>
            {tools()}
        </FilterBar>
        {move || if is_ready.get() { untrack(|| grid::grid(table)) } else { spinner() }}
        {end}
        <SelectionBar selected=selection />
    }
    .into_any()
}
