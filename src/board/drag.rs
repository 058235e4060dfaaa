//! Dragging cards. A mouse starts by moving. A finger starts by resting, so that a swipe still scrolls.

use std::time::Duration;

use domain::{NoteId, Slot};
use leptos::{ev, prelude::*};
use send_wrapper::SendWrapper;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, PointerEvent};

use super::state::BoardState;
use crate::browser;

const MOUSE_SLACK: f64 = 5.0;
const FINGER_SLACK: f64 = 10.0;
const LONG_PRESS: Duration = Duration::from_millis(350);
/// Within this many pixels of an edge, the board or the column scrolls.
const EDGE: f64 = 56.0;
const SCROLL_SPEED: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Dragging {
    /// The cards in the air.
    pub lifted: RwSignal<Vec<NoteId>>,
    /// Where they would land.
    pub slot: RwSignal<Option<Slot>>,
    state: BoardState,
    grip: StoredValue<Option<SendWrapper<Grip>>>,
    dropped: StoredValue<bool>,
}

#[derive(Clone)]
struct Grip {
    card: Element,
    board: Element,
    /// Tells this press from a later one.
    pressed_at: f64,
    by_finger: bool,
    start: (f64, f64),
    pointer: (f64, f64),
    /// The copy that follows the pointer, once the drag has begun.
    ghost: Option<Element>,
}

impl Dragging {
    pub fn new(state: BoardState) -> Self {
        let dragging = Self {
            lifted: RwSignal::default(),
            slot: RwSignal::default(),
            state,
            grip: StoredValue::new(None),
            dropped: StoredValue::new(false),
        };
        browser::listen(ev::pointermove, move |event| dragging.follow(&event));
        browser::listen(ev::pointerup, move |_| dragging.release(true));
        browser::listen(ev::pointercancel, move |_| dragging.release(false));
        browser::listen(ev::keydown, move |event| {
            if browser::pressed(&event, "Escape") {
                dragging.release(false);
            }
        });
        dragging
    }

    pub fn press(self, event: &PointerEvent) {
        self.dropped.set_value(false);
        let find = |selector| event_target::<Element>(event).closest(selector).ok().flatten();
        let (Some(card), Some(board), None, 0, true) =
            (find(".card"), find(".board"), find("input"), event.button(), event.is_primary())
        else {
            return;
        };
        let (start, pressed_at, by_finger) = (position(event), event.time_stamp(), event.pointer_type() == "touch");
        self.hold(Grip { card, board, pressed_at, by_finger, start, pointer: start, ghost: None });
        if by_finger {
            set_timeout(
                move || _ = self.grip().filter(|grip| grip.pressed_at == pressed_at).map(|grip| self.lift(grip)),
                LONG_PRESS,
            );
        }
    }

    /// Keeps the browser from scrolling, or opening its menu, under a finger that drags.
    pub fn hold_still(self, event: &Event) {
        if self.grip().is_some_and(|grip| grip.ghost.is_some() || (grip.by_finger && event.type_() == "contextmenu")) {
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
        match (&grip.ghost, grip.by_finger) {
            (Some(_), _) => self.hold(grip),
            (None, true) if distance > FINGER_SLACK => self.grip.set_value(None),
            (None, false) if distance > MOUSE_SLACK => _ = self.lift(grip),
            _ => {}
        }
    }

    /// A selected card takes the rest of the selection with it.
    fn lift(self, grip: Grip) -> Option<()> {
        let id = id_of(&grip.card, "data-card")?;
        let selected = self.state.selected.get_untracked();
        let lifted = if selected.contains(&id) { untrack(|| self.state.in_board_order(&selected)) } else { vec![id] };

        let ghost: Element = grip.card.clone_node_with_deep(true).ok()?.unchecked_into();
        let from = grip.card.get_bounding_client_rect();
        ghost.set_class_name("card ghost");
        ghost
            .set_attribute(
                "style",
                &format!("left: {}px; top: {}px; width: {}px", from.left(), from.top(), from.width()),
            )
            .ok()?;
        ghost.set_attribute("data-count", &lifted.len().to_string()).ok()?;
        ghost.set_attribute("inert", "").ok()?;
        grip.board.parent_element()?.append_child(&ghost).ok()?;
        self.lifted.set(lifted);
        self.hold(Grip { ghost: Some(ghost), ..grip });
        self.each_frame();
        Some(())
    }

    fn each_frame(self) {
        let Some(grip @ Grip { ghost: Some(_), .. }) = self.grip() else { return };
        let (x, y) = grip.pointer;
        if let Some(ghost) = &grip.ghost {
            let shift = format!("{}px {}px", x - grip.start.0, y - grip.start.1);
            _ = web_sys::HtmlElement::style(ghost.unchecked_ref()).set_property("translate", &shift);
        }
        let board = grip.board.get_bounding_client_rect();
        grip.board.scroll_by_with_x_and_y(push(x, board.left(), board.right()), 0.0);
        if let Some(list) = column_at(&grip).and_then(|column| column.query_selector("ul").ok()?) {
            let bounds = list.get_bounding_client_rect();
            list.scroll_by_with_x_and_y(0.0, push(y, bounds.top(), bounds.bottom()));
        }
        let slot = slot_at(&grip);
        if slot != self.slot.get_untracked() {
            self.slot.set(slot);
        }
        request_animation_frame(move || self.each_frame());
    }

    fn release(self, drop: bool) {
        let Some(grip) = self.grip() else { return };
        self.grip.set_value(None);
        let Some(ghost) = &grip.ghost else { return };
        ghost.remove();
        self.dropped.set_value(true);
        if let Some(slot) = slot_at(&grip).filter(|_| drop) {
            self.state.move_cards(self.lifted.get_untracked(), slot);
        }
        self.lifted.set(Vec::new());
        self.slot.set(None);
    }

    fn grip(self) -> Option<Grip> {
        self.grip.try_get_value()?.map(SendWrapper::take)
    }

    fn hold(self, grip: Grip) {
        self.grip.set_value(Some(SendWrapper::new(grip)));
    }
}

/// The column that the pointer is over or under. Outside the board there is none, and a drop does nothing.
fn column_at(grip: &Grip) -> Option<Element> {
    let (x, board) = (grip.pointer.0, grip.board.get_bounding_client_rect());
    let holds_x = |column: &Element| {
        let bounds = column.get_bounding_client_rect();
        (bounds.left() - 6.0..bounds.right() + 6.0).contains(&x)
    };
    all(&grip.board, ".column").into_iter().find(holds_x).filter(|_| (board.left()..board.right()).contains(&x))
}

fn slot_at(grip: &Grip) -> Option<Slot> {
    let column = column_at(grip)?;
    let cards = all(&column, ".card:not(.lifted)");
    let above = cards.partition_point(|card| {
        let bounds = card.get_bounding_client_rect();
        bounds.top().midpoint(bounds.bottom()) + 1.0 < grip.pointer.1
    });
    Some(Slot {
        column: id_of(&column, "data-column")?,
        before: cards.get(above).and_then(|card| id_of(card, "data-card")),
    })
}

/// How far to scroll in one frame: more, the nearer the pointer is to either end.
fn push(pointer: f64, start: f64, end: f64) -> f64 {
    let nearness = |distance: f64| (1.0 - distance / EDGE).clamp(0.0, 1.0);
    (nearness(end - pointer) - nearness(pointer - start)) * SCROLL_SPEED
}

fn all(parent: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = parent.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)).map(JsCast::unchecked_into).collect()
}

fn id_of<Id: std::str::FromStr>(element: &Element, attribute: &str) -> Option<Id> {
    element.get_attribute(attribute)?.parse().ok()
}

fn position(event: &PointerEvent) -> (f64, f64) {
    (f64::from(event.client_x()), f64::from(event.client_y()))
}
