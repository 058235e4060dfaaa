//! One card, and its menu.

use domain::{NoteId, NoteSummary, Slot};
use leptos::{ev::MouseEvent, prelude::*};

use super::{drag::Dragging, drop_target::card_element, state::BoardState};
use crate::{
    platform::names::note_title,
    sync::{edits::Edit, recent_changes::RecentChanges},
    ui::{Icon, Item, MenuButton},
    widgets::{
        note_labels::{NoteFace, pin_mark},
        note_menu::note_menu,
    },
};

/// `place` is its number in a long column, and the number of cards there.
#[component]
pub fn Card(
    state: BoardState,
    dragging: Dragging,
    card: NoteSummary,
    place: Signal<Option<(usize, usize)>>,
) -> impl IntoView {
    let (id, title, url_state) = (card.id, note_title(&card.title), state.app.url_state);
    let recent_changes = RecentChanges::get();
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
            aria-posinset=move || Some(place.try_get()??.0)
            aria-setsize=move || Some(place.try_get()??.1)
            class:selected=selected
            class:just-changed=move || recent_changes.has(id)
            class:open=move || url_state.note.get() == Some(id)
        >
            <a href=move || url_state.with_note(Some(id)) draggable="false" on:click=click>
                <span class="card-title">{pin_mark(card.pinned)} {title.clone()}</span>
                <NoteFace note=card />
            </a>
            <span class="card-tools">
                <MenuButton
                    label=text!(common.options, name = &title)
                    open=move || card_menu(state, id)
                    attr:tabindex="-1"
                />
                <input
                    type="checkbox"
                    tabindex="-1"
                    aria-label=text!(board.select, name = title)
                    prop:checked=selected
                    on:change=tick
                />
            </span>
        </li>
    }
}

pub fn card_menu(state: BoardState, id: NoteId) {
    lazily!(menu(state: BoardState, id: NoteId));
}

fn menu(state: BoardState, id: NoteId) {
    let (app, data) = (state.app, state.data.read_untracked());
    let Some((column, index)) = data.board.locate(id).map(|(column, index)| (&data.board.columns[column], index))
    else {
        return;
    };
    let to = |label, before| app.item(label, Edit::Move(vec![id], Some(Slot { column: column.id, before })));
    let mut own = vec![Item::new(text!(board.select_one), move || state.toggle(id)).icon(Icon::Checkbox)];
    let is_by_hand = !app.url_state.view.read_untracked().order.sorts_board();
    own.extend((is_by_hand && index > 0).then(|| to(text!(board.to_top), Some(column.cards[0].id)).icon(Icon::Up)));
    own.extend((is_by_hand && index + 1 < column.total).then(|| to(text!(board.to_bottom), None).icon(Icon::Down)));
    note_menu(app, &column.cards[index], own);
}

/// Opens whatever `open` does beside the card.
pub fn beside_card(state: BoardState, id: NoteId, open: impl FnOnce()) {
    if let Some(card) = card_element(id) {
        state.app.overlay.beside(&card);
        open();
    }
}

/// Selects the cards from the one that was selected last to this one, if they are in the same column.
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
