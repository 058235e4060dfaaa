use domain::{NoteId, NoteSummary, Slot};
use leptos::{ev::MouseEvent, prelude::*};

use super::{drag::Dragging, state::BoardState};
use crate::{
    browser,
    chat::Lit,
    edits::Edit,
    notes::note_menu,
    ui::{Icon, Item, MenuButton, NoteFace, note_title, pin_mark},
};

#[component]
pub fn Card(state: BoardState, dragging: Dragging, card: NoteSummary) -> impl IntoView {
    let (id, title, address) = (card.id, note_title(&card.title), state.app.address);
    let lit = Lit::get();
    let selected = move || state.selected.read().contains(&id);
    let click = move |event: MouseEvent| {
        if dragging.just_dropped() {
            event.prevent_default();
        } else if event.shift_key() || event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            if event.shift_key() { select_up_to(state, id) } else { state.toggle(id) }
        }
    };
    let tick = move |event| {
        state.toggle(id);
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(selected());
    };
    // The keyboard has keys for both controls, which spares it two more stops on every card.
    view! {
        <li
            class="card"
            data-note=id.to_string()
            class:selected=selected
            class:lit=move || lit.has(id)
            class:open=move || address.note.get() == Some(id)
        >
            <a href=move || address.with_note(Some(id)) draggable="false" on:click=click>
                <span class="card-title">{pin_mark(card.pinned)} {title.clone()}</span>
                <NoteFace note=card />
            </a>
            <span class="card-tools">
                <MenuButton label=text!(common.options, name = &title) open=move || card_menu(state, id) attr:tabindex="-1" />
                <input type="checkbox" tabindex="-1" aria-label=text!(board.select, name = title) prop:checked=selected on:change=tick />
            </span>
        </li>
    }
}

pub fn card_menu(state: BoardState, id: NoteId) {
    let (app, data) = (state.app, state.data.read_untracked());
    let Some((column, index)) = data.board.locate(id).map(|(column, index)| (&data.board.columns[column], index))
    else {
        return;
    };
    let to = |label, before| app.item(label, Edit::Move(vec![id], Some(Slot { column: column.id, before })));
    let mut own = vec![Item::new(text!(board.select_one), move || state.toggle(id)).icon(Icon::Checkbox)];
    own.extend((index > 0).then(|| to(text!(board.to_top), Some(column.cards[0].id)).icon(Icon::Up)));
    own.extend((index + 1 < column.total).then(|| to(text!(board.to_bottom), None).icon(Icon::Down)));
    note_menu(app, &column.cards[index], own);
}

/// Opens whatever `open` does beside the card.
pub fn beside_card(state: BoardState, id: NoteId, open: impl FnOnce()) {
    if let Some(card) = card_element(id) {
        state.app.overlay.beside(&card);
        open();
    }
}

pub fn card_element(id: NoteId) -> Option<web_sys::HtmlElement> {
    browser::find(&format!(".column .card[data-note='{id}']"))
}

/// From the card that was selected last, if that is in the same column.
fn select_up_to(state: BoardState, id: NoteId) {
    let data = state.data.read_untracked();
    let last = state.selected.read_untracked().last().and_then(|last| data.board.locate(*last));
    match (last, data.board.locate(id)) {
        (Some((column, from)), Some((same, to))) if column == same && from != to => {
            state.select(data.board.columns[column].cards[from.min(to)..=from.max(to)].iter().map(|card| card.id));
        }
        _ => state.toggle(id),
    }
}
