//! Dragging cards and columns. A mouse starts by moving. A finger starts by resting, so that a swipe still scrolls.

use std::time::Duration;

use domain::{ColumnEdit, ColumnId, ColumnPlace, NoteId, Slot};
use leptos::{ev, prelude::*};
use send_wrapper::SendWrapper;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, PointerEvent};

use super::{
    drop_target::{self, Line, card_element, id_of},
    state::BoardState,
};
use crate::{
    platform::{browser, keyboard, session},
    sync::edits::Edit,
};

const MOUSE_SLACK: f64 = 5.0;
const FINGER_SLACK: f64 = 10.0;
const LONG_PRESS: Duration = Duration::from_millis(350);

#[derive(Clone, Copy)]
pub struct Dragging {
    /// The cards that are being dragged.
    lifted: StoredValue<Vec<NoteId>>,
    state: BoardState,
    grip: StoredValue<Option<SendWrapper<Grip>>>,
    dropped: StoredValue<bool>,
}

#[derive(Clone)]
struct Grip {
    /// A card, or a column's header.
    held: Element,
    column: Option<ColumnId>,
    /// The lane that the card was taken from.
    lane: Option<Element>,
    board: Element,
    /// Tells this press from a later one.
    pressed_at: f64,
    by_finger: bool,
    start: (f64, f64),
    pointer: (f64, f64),
    /// The copy that follows the pointer and the line where it would land, once the drag has begun.
    flight: Option<(HtmlElement, Element)>,
}

impl Dragging {
    pub fn new(state: BoardState) -> Self {
        let dragging = Self {
            lifted: StoredValue::default(),
            state,
            grip: StoredValue::new(None),
            dropped: StoredValue::new(false),
        };
        browser::listen(ev::pointermove, move |event| dragging.follow(&event));
        browser::listen(ev::pointerup, move |_| dragging.release(true));
        browser::listen(ev::pointercancel, move |_| dragging.release(false));
        browser::listen(ev::keydown, move |event| {
            if keyboard::pressed(&event, "Escape") {
                dragging.release(false);
            }
        });
        dragging
    }

    pub fn press(self, event: &PointerEvent) {
        self.dropped.set_value(false);
        if !session::may_write() {
            return;
        }
        let find = |selector| event_target::<Element>(event).closest(selector).ok().flatten();
        let (Some(held), Some(board), None, 0, true) = (
            find(".card, .column > header"),
            find(".board"),
            find("input, button"),
            event.button(),
            event.is_primary(),
        ) else {
            return;
        };
        let column = held.parent_element().and_then(|column| id_of(&column, "data-column"));
        let (start, pressed_at, by_finger) = (position(event), event.time_stamp(), event.pointer_type() == "touch");
        self.hold(Grip {
            held,
            column,
            lane: find("[data-lane]"),
            board,
            pressed_at,
            by_finger,
            start,
            pointer: start,
            flight: None,
        });
        if by_finger {
            set_timeout(
                move || _ = self.grip().filter(|grip| grip.pressed_at == pressed_at).map(|grip| self.lift(grip)),
                LONG_PRESS,
            );
        }
    }

    /// Keeps the browser from scrolling, or opening its menu, under a finger that drags.
    pub fn hold_still(self, event: &Event) {
        if self.grip().is_some_and(|grip| grip.flight.is_some() || (grip.by_finger && event.type_() == "contextmenu")) {
            event.prevent_default();
        }
    }

    /// The click that ends a drag must not open the card.
    pub fn just_dropped(self) -> bool {
        self.dropped.try_update_value(std::mem::take).unwrap_or_default()
    }

    fn follow(self, event: &PointerEvent) {
        let Some(grip) = self.grip().filter(|_| event.is_primary()) else { return };
        let grip = Grip { pointer: position(event), ..grip };
        let distance = (grip.pointer.0 - grip.start.0).hypot(grip.pointer.1 - grip.start.1);
        match (&grip.flight, grip.by_finger) {
            (Some(_), _) => self.hold(grip),
            (None, true) if distance > FINGER_SLACK => self.grip.set_value(None),
            (None, false) if distance > MOUSE_SLACK => _ = self.lift(grip),
            _ => {}
        }
    }

    /// A selected card takes the rest of the selection with it.
    fn lift(self, grip: Grip) -> Option<()> {
        let lifted = id_of(&grip.held, "data-note").map(|id| self.state.with_selection(id)).unwrap_or_default();
        let ghost: HtmlElement = grip.held.clone_node_with_deep(true).ok()?.unchecked_into();
        let (from, line) = (grip.held.get_bounding_client_rect(), document().create_element("div").ok()?);
        ghost.set_class_name("card ghost");
        line.set_class_name("landing");
        ghost
            .set_attribute(
                "style",
                &format!("left: {}px; top: {}px; width: {}px", from.left(), from.top(), from.width()),
            )
            .ok()?;
        ghost.set_attribute("data-count", &lifted.len().max(1).to_string()).ok()?;
        ghost.set_attribute("inert", "").ok()?;
        grip.board.parent_element()?.append_with_node_2(&ghost, &line).ok()?;
        self.set_lifted(lifted);
        self.hold(Grip { flight: Some((ghost, line)), ..grip });
        self.each_frame();
        Some(())
    }

    fn each_frame(self) {
        let Some(grip) = self.grip() else { return };
        let Some((ghost, line)) = &grip.flight else { return };
        drop_target::scroll_towards(&grip.board, grip.pointer, grip.column.is_none());
        let [left, top, width, height] = self.drop_edit(&grip).map(|(_, line)| line).unwrap_or_default();
        _ = line.set_attribute("style", &format!("translate: {left}px {top}px; width: {width}px; height: {height}px"));
        let shift = format!("{}px {}px", grip.pointer.0 - grip.start.0, grip.pointer.1 - grip.start.1);
        _ = HtmlElement::style(ghost).set_property("translate", &shift);
        request_animation_frame(move || self.each_frame());
    }

    fn release(self, drop: bool) {
        let Some(grip) = self.grip() else { return };
        self.grip.set_value(None);
        let Some((ghost, line)) = &grip.flight else { return };
        let edit = self.drop_edit(&grip).filter(|_| drop).and_then(|(edit, _)| edit);
        ghost.remove();
        line.remove();
        self.dropped.set_value(true);
        self.set_lifted(Vec::new());
        _ = edit.map(|edit| self.state.app.edits.make(edit));
    }

    /// What a drop would do, which is nothing if it is where the drag began.
    fn drop_edit(self, grip: &Grip) -> Option<(Option<Edit>, Line)> {
        let data = self.state.data.read_untracked();
        let Some(id) = grip.column else {
            let (mut ids, lane) = (self.lifted.get_value(), drop_target::lane_at(&grip.board, grip.pointer.1));
            let (mut slot, line) = drop_target::card_slot(lane.as_ref().unwrap_or(&grip.board), grip.pointer, &ids)?;
            let from = data.board.locate(*ids.first()?).map(|(column, index)| {
                let column = &data.board.columns[column];
                Slot { column: column.id, before: column.cards.get(index + 1).map(|card| card.id) }
            });
            // In a sorted column a card has no place to be given.
            let is_sorted = self.state.app.url_state.view.read_untracked().order.sorts_board();
            if is_sorted {
                ids.retain(|id| data.board.locate(*id).is_some_and(|(at, _)| data.board.columns[at].id != slot.column));
                slot.before = None;
            }
            let moves = !ids.is_empty() && (is_sorted || ids.len() > 1 || from != Some(slot));
            let (edit, lanes) = (moves.then_some(Edit::Move(ids, Some(slot))), [&grip.lane, &lane]);
            return match (lanes.map(|lane| lane.as_ref()?.get_attribute("data-lane")), self.state.crossing.get_value())
            {
                ([Some(from), Some(to)], Some(cross)) if from != to => {
                    Some((Some(cross(self.state, &self.lifted.read_value(), edit, [&from, &to])), line))
                }
                _ => (moves || !is_sorted).then_some((edit, line)),
            };
        };
        let (place, line) = drop_target::column_place(&grip.board, grip.pointer)?;
        let next = data.board.columns.iter().skip_while(|column| column.id != id).nth(1);
        let stays = [ColumnPlace::Before(id), next.map_or(ColumnPlace::Last, |next| ColumnPlace::Before(next.id))]
            .contains(&place);
        Some(((!stays).then(|| Edit::UpdateColumn(id, ColumnEdit { place: Some(place), ..Default::default() })), line))
    }

    /// Marks the cards directly, as a signal would wake every card on the board.
    fn set_lifted(self, ids: Vec<NoteId>) {
        for id in self.lifted.get_value().iter().chain(&ids) {
            _ = card_element(*id).map(|card| card.class_list().toggle_with_force("lifted", ids.contains(id)));
        }
        self.lifted.set_value(ids);
    }

    fn grip(self) -> Option<Grip> {
        self.grip.try_get_value()?.map(SendWrapper::take)
    }

    fn hold(self, grip: Grip) {
        self.grip.set_value(Some(SendWrapper::new(grip)));
    }
}

fn position(event: &PointerEvent) -> (f64, f64) {
    (f64::from(event.client_x()), f64::from(event.client_y()))
}
