//! A column's cards. A long column draws only those near the screen, with spacers in place of the rest.

use std::collections::HashMap;

use domain::{NoteId, NoteSummary};
use leptos::{ev, html::Ul, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{card::Card, drag::Dragging, drop_target::id_of, state::BoardState};
use crate::{platform::browser, sync::live::set, ui::Each};

/// A column of up to this many cards is drawn whole.
const SHORT: usize = 40;
/// In pixels, between two cards.
const GAP: i32 = 6;
/// What is drawn above and below the part that shows.
const MARGIN: i32 = 320;
/// The window moves in steps, so that most frames of a scroll draw nothing.
const STEP: i32 = 80;
const FIRST_WINDOW: (i32, i32) = (0, 1_000);

/// A card's id, and a digest of what it shows.
type Face = (NoteId, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Item {
    Card(Face),
    /// With the index of the first card that it stands for, and the height of them all.
    Spacer(usize, i32),
}

struct Heights {
    /// Until a card has been measured.
    guess: i32,
    measured: HashMap<NoteId, i32>,
    /// The mean of the first that were measured. Were it to follow later ones, the column would jump.
    usual: Option<i32>,
}

#[component]
pub fn CardList(state: BoardState, dragging: Dragging, faces: Memo<Vec<Face>>, total: Memo<usize>) -> impl IntoView {
    let first = faces.read_untracked().first().map(|face| face.0);
    let guess = guess_height(state.data.read_untracked().board.cards().find(|card| Some(card.id) == first));
    let heights = StoredValue::new(Heights { guess, measured: HashMap::new(), usual: None });
    let (list, window) = (NodeRef::<Ul>::new(), RwSignal::new(FIRST_WINDOW));
    let is_long = Memo::new(move |_| total.get() > SHORT);
    let items = Memo::new(move |_| match is_long.get() {
        // The card that has the keyboard or a finger stays, wherever the column is scrolled to.
        true => items(&faces.read(), &heights.read_value(), window.get(), state.cursor.tracked()),
        false => faces.read().iter().copied().map(Item::Card).collect(),
    });
    let is_due = StoredValue::new(false);
    let look = move || {
        if is_long.get_untracked() && !std::mem::replace(&mut *is_due.write_value(), true) {
            request_animation_frame(move || {
                let Some(list) = list.try_get_untracked().flatten() else { return };
                is_due.set_value(false);
                let is_first = heights.write_value().measure(&list);
                let top = list.scroll_top() / STEP * STEP;
                // Not the list's own height, which is small while it has few cards.
                let height = document().document_element().map_or(FIRST_WINDOW.1, |root| root.client_height());
                set(window, (top - MARGIN, top + height + MARGIN));
                if is_first {
                    window.notify();
                }
            });
        }
    };
    Effect::new(move || {
        items.track();
        look();
        if is_long.get() && !untrack(|| state.app.overlay.is_open()) {
            state.cursor.keep_focus();
        }
    });
    browser::listen(ev::resize, move |_| look());
    browser::listen(ev::Custom::<web_sys::Event>::new("beforeprint"), move |_| window.set((0, i32::MAX)));
    let draw = move |item| match item {
        Item::Spacer(_, height) => {
            view! { <li class="spacer" aria-hidden="true" style:height=format!("{}px", height - GAP)></li> }.into_any()
        }
        Item::Card((id, _)) => {
            let card = state.data.read_untracked().board.cards().find(|card| card.id == id).cloned();
            // A screen reader would otherwise count only the cards that are drawn.
            let place = Signal::derive(move || {
                let index = is_long.try_get()?.then(|| faces.read().iter().position(|face| face.0 == id))??;
                Some((index + 1, total.get()))
            });
            card.map(|card| view! { <Card state dragging card place /> }).into_any()
        }
    };
    view! {
        <ul node_ref=list on:scroll=move |_| look()>
            <Each each=move || items.get() key=|item| *item children=draw />
        </ul>
    }
}

/// With its gap. Each card that a page draws before it can measure one makes it wake later.
fn guess_height(card: Option<&NoteSummary>) -> i32 {
    64 + card.map_or(0, |card| 30 * i32::from(!card.excerpt.is_empty()) + 20 * i32::from(!card.tags.is_empty()))
}

fn items(faces: &[Face], heights: &Heights, (top, bottom): (i32, i32), kept: Option<NoteId>) -> Vec<Item> {
    let (mut items, mut y) = (Vec::new(), 0);
    for (index, face) in faces.iter().enumerate() {
        let height = heights.measured.get(&face.0).copied().or(heights.usual).unwrap_or(heights.guess);
        match items.last_mut() {
            _ if (y + height > top && y < bottom) || Some(face.0) == kept => items.push(Item::Card(*face)),
            Some(Item::Spacer(_, all)) => *all += height,
            _ => items.push(Item::Spacer(index, height)),
        }
        y += height;
    }
    items
}

impl Heights {
    /// Returns whether these were the first.
    fn measure(&mut self, list: &HtmlElement) -> bool {
        let drawn = std::iter::successors(list.first_element_child(), |item| item.next_element_sibling());
        let cards = drawn.filter_map(|item| {
            Some((id_of(&item, "data-note")?, item.unchecked_into::<HtmlElement>().offset_height()))
        });
        // A board that a note covers has no heights.
        self.measured.extend(cards.filter(|(_, height)| *height > 0).map(|(id, height)| (id, height + GAP)));
        let is_first = self.usual.is_none() && !self.measured.is_empty();
        if is_first {
            self.usual = Some(self.measured.values().sum::<i32>() / self.measured.len() as i32);
        }
        is_first
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::fixtures::card;

    #[test]
    fn spacers_stand_for_all_but_the_cards_in_the_window_and_the_one_with_the_cursor() {
        let faces = ['a', 'b', 'c', 'd', 'e', 'f'].map(|letter| (card(letter), 0));
        let heights = Heights { guess: 64, measured: [(card('b'), 30)].into(), usual: Some(100) };
        let expected = [Item::Spacer(0, 130), Item::Card(faces[2]), Item::Spacer(3, 200), Item::Card(faces[5])];
        assert_eq!(items(&faces, &heights, (130, 230), Some(card('f'))), expected);
    }
}
