//! Works out where a dragged card or column would be dropped.

use domain::{ColumnPlace, NoteId, Slot};
use wasm_bindgen::JsCast;
use web_sys::{Element, NodeList};

use crate::platform::browser;

/// Within this many pixels of an edge, the board or the column scrolls.
const EDGE: f64 = 56.0;
const SCROLL_SPEED: f64 = 16.0;
/// Half the gap between two columns.
const GAP: f64 = 5.0;

pub fn card_element(id: NoteId) -> Option<web_sys::HtmlElement> {
    browser::find(&format!(".column .card[data-note='{id}']"))
}

/// The line that marks a drop target: its left, top, width and height.
pub type Line = [f64; 4];

/// Outside the board there is no slot, and a drop does nothing.
pub fn card_slot(board: &Element, (x, y): (f64, f64), lifted: &[NoteId]) -> Option<(Slot, Line)> {
    let column = column_at(board, x)?;
    let cards = column.query_selector_all(".card").ok()?;
    let index = count_while(&cards, |card| middle(card).1 + 1.0 < y);
    let mut below = (index..cards.length()).filter_map(|index| id_of(&item(&cards, index)?, "data-note"));
    let list = column.query_selector("ul").ok()??.get_bounding_client_rect();
    let top = item(&cards, index).map_or(list.bottom() - 3.0, |card| card.get_bounding_client_rect().top() - 4.0);
    let slot = Slot { column: id_of(&column, "data-column")?, before: below.find(|id| !lifted.contains(id)) };
    Some((slot, [list.left() + 6.0, top.clamp(list.top(), list.bottom()), list.width() - 12.0, 2.0]))
}

pub fn column_place(board: &Element, (x, _): (f64, f64)) -> Option<(ColumnPlace, Line)> {
    let columns = board.query_selector_all(".column:has(> header)").ok()?;
    let (place, left) = match item(&columns, count_while(&columns, |column| middle(column).0 < x)) {
        Some(next) => (ColumnPlace::Before(id_of(&next, "data-column")?), next.get_bounding_client_rect().left() - GAP),
        None => (
            ColumnPlace::Last,
            item(&columns, columns.length().checked_sub(1)?)?.get_bounding_client_rect().right() + GAP,
        ),
    };
    let bounds = board.get_bounding_client_rect();
    Some((place, [left - 1.0, bounds.top(), 2.0, bounds.height() - 16.0]))
}

/// Scrolls the board, and with `down_too` the column, by one frame's worth.
pub fn scroll_towards(board: &Element, (x, y): (f64, f64), down_too: bool) {
    let bounds = board.get_bounding_client_rect();
    board.scroll_by_with_x_and_y(push(x, bounds.left(), bounds.right()), push(y, bounds.top(), bounds.bottom()));
    if let Some(list) = column_at(board, x).filter(|_| down_too).and_then(|column| column.query_selector("ul").ok()?) {
        let bounds = list.get_bounding_client_rect();
        list.scroll_by_with_x_and_y(0.0, push(y, bounds.top(), bounds.bottom()));
    }
}

/// How fast to scroll, which grows as the pointer nears either end.
fn push(pointer: f64, start: f64, end: f64) -> f64 {
    let nearness = |distance: f64| (1.0 - distance / EDGE).clamp(0.0, 1.5);
    (nearness(end - pointer) - nearness(pointer - start)) * SCROLL_SPEED
}

/// The lane that the pointer is over, or else the last.
pub fn lane_at(board: &Element, y: f64) -> Option<Element> {
    let lanes = board.query_selector_all("[data-lane]").ok()?;
    item(
        &lanes,
        count_while(&lanes, |lane| lane.get_bounding_client_rect().bottom() < y).min(lanes.length().checked_sub(1)?),
    )
}

/// The column that the pointer is over or under.
fn column_at(board: &Element, x: f64) -> Option<Element> {
    let (columns, bounds) = (board.query_selector_all(".column").ok()?, board.get_bounding_client_rect());
    let column = item(&columns, count_while(&columns, |column| column.get_bounding_client_rect().right() + GAP < x))?;
    (bounds.left()..bounds.right()).contains(&x).then_some(column)
}

/// A binary search, so that a frame measures ten cards of a thousand.
fn count_while(elements: &NodeList, is_before: impl Fn(&Element) -> bool) -> u32 {
    let indexes: Vec<_> = (0..elements.length()).collect();
    indexes.partition_point(|index| item(elements, *index).is_some_and(|element| is_before(&element))) as u32
}

fn item(elements: &NodeList, index: u32) -> Option<Element> {
    elements.get(index).map(JsCast::unchecked_into)
}

fn middle(element: &Element) -> (f64, f64) {
    let bounds = element.get_bounding_client_rect();
    (bounds.left().midpoint(bounds.right()), bounds.top().midpoint(bounds.bottom()))
}

pub fn id_of<Id: std::str::FromStr>(element: &Element, attribute: &str) -> Option<Id> {
    element.get_attribute(attribute)?.parse().ok()
}
