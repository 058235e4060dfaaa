use domain::NoteSummary;
use leptos::{ev::MouseEvent, prelude::*};

use super::{drag::Dragging, state::BoardState};
use crate::ui::{NoteFace, note_title};

/// Differs whenever the card's face would, so that only changed cards are drawn again.
pub fn face(card: &NoteSummary) -> impl Eq + std::hash::Hash + use<> {
    let values: Vec<_> = card.properties.iter().map(|named| format!("{}{}", named.name, named.value)).collect();
    (card.id, card.title.clone(), card.excerpt.clone(), card.tags.clone(), values, card.has_board)
}

#[component]
pub fn Card(state: BoardState, dragging: Dragging, card: NoteSummary) -> impl IntoView {
    let (id, title, address) = (card.id, note_title(&card.title), state.address);
    let selected = move || state.selected.read().contains(&id);
    let click = move |event: MouseEvent| {
        if dragging.just_dropped() {
            event.prevent_default();
        } else if event.shift_key() || event.ctrl_key() || event.meta_key() {
            event.prevent_default();
            state.toggle(id);
        }
    };
    let tick = move |event| {
        state.toggle(id);
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(selected());
    };
    view! {
        <li
            class="card"
            data-card=id.to_string()
            class:selected=selected
            class:open=move || address.note.get() == Some(id)
            class:lifted=move || dragging.lifted.read().contains(&id)
            class:drop-above=move || dragging.slot.get().is_some_and(|slot| slot.before == Some(id))
        >
            <a href=move || address.with_note(Some(id)) draggable="false" on:click=click>
                <span class="card-title">{title.clone()}</span>
                <NoteFace note=card />
            </a>
            <input type="checkbox" aria-label=text!(board.select, name = title) prop:checked=selected on:change=tick />
        </li>
    }
}
