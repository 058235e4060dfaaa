//! What can be done with the selected cards. It is also how cards move without dragging.

use domain::Slot;
use leptos::{ev, prelude::*};

use super::state::BoardState;
use crate::{
    browser,
    ui::{Icon, IconButton},
};

#[component]
pub fn SelectionBar(state: BoardState) -> impl IntoView {
    let clear = move || state.selected.set(Vec::new());
    browser::listen(ev::keydown, move |event| {
        // While the side panel is open, Escape is for closing that.
        if browser::pressed(&event, "Escape")
            && !event.default_prevented()
            && state.address.note.get_untracked().is_none()
        {
            clear();
        }
    });
    let chosen = move || state.in_board_order(&state.selected.get());
    let move_to = move |event| {
        if let Ok(column) = event_target_value(&event).parse() {
            state.move_cards(chosen(), Slot { column, before: None });
            clear();
        }
    };
    let columns = move || {
        let data = state.data.read();
        data.board
            .columns
            .iter()
            .map(|column| view! { <option value=column.id.to_string()>{column.name.clone()}</option> })
            .collect_view()
    };
    view! {
        <Show when=move || !state.selected.read().is_empty()>
            <div class="selection-bar" role="toolbar" aria-label=text!(board.selection)>
                <strong>{move || text!(board.selected, count = state.selected.read().len())}</strong>
                <select class="field" aria-label=text!(board.move_to) on:change=move_to>
                    <option value="">{text!(board.move_to)}</option>
                    {columns}
                </select>
                <IconButton icon=Icon::Trash label=text!(trash.put) on:click=move |_| state.trash_cards(chosen()) />
                <IconButton icon=Icon::Close label=text!(board.clear_selection) on:click=move |_| clear() />
            </div>
        </Show>
    }
}
