//! Working the tree from the keyboard.

use leptos::{ev::KeyboardEvent, prelude::*};

use super::state::Tree;
use crate::{
    platform::{browser, keyboard, session},
    widgets::note_menu::move_menu,
};

pub fn press(tree: Tree, event: &KeyboardEvent) {
    if keyboard::shortcut(event).and_then(|key| untrack(|| act(tree, &key))).is_some() {
        event.prevent_default();
    }
}

/// `None` if the key means nothing here.
fn act(tree: Tree, key: &str) -> Option<()> {
    let ((at, line), lines) = (tree.here()?, tree.lines.get());
    let go = |to: usize| {
        let to = to.min(lines.len() - 1);
        tree.cursor.set(Some(lines[to].key()));
        reveal(to, lines.len());
    };
    match (key, line.note(), line.is_open) {
        ("ArrowDown", ..) | ("ArrowRight", _, Some(true)) => go(at + 1),
        ("ArrowUp", ..) => go(at.saturating_sub(1)),
        ("Home", ..) => go(0),
        ("End", ..) => go(lines.len()),
        ("ArrowRight", Some(id), Some(false)) => tree.set_open(id, true),
        ("ArrowLeft", Some(id), Some(true)) => tree.set_open(id, false),
        ("ArrowLeft", ..) => {
            go(lines.iter().position(|it| it.note().is_some() && it.note() == line.parent).unwrap_or(at))
        }
        ("ArrowRight", ..) => {}
        ("Enter" | " ", ..) => browser::find(&format!("#{}", line.key()))?.click(),
        ("." | "ContextMenu", Some(id), _) => tree.menu(id),
        ("m", Some(id), _) if session::may_write() => move_menu(tree.app, &[tree.beside(id)?], || {}),
        _ => return None,
    }
    Some(())
}

/// Scrolls to a line, which may not be drawn.
fn reveal(line: usize, count: usize) -> Option<()> {
    let (list, scroller) = (browser::find(".tree")?, browser::find(".sidebar-places")?);
    let (list, frame) = (list.get_bounding_client_rect(), scroller.get_bounding_client_rect());
    let height = list.height() / count as f64;
    let top = list.top() + height * line as f64;
    scroller.scroll_by_with_x_and_y(0.0, (top - frame.top()).min(0.0) + (top + height - frame.bottom()).max(0.0));
    Some(())
}
