//! Dragging a line of the tree, or a row of a list, onto a note of the tree or onto its heading.

use domain::NoteId;
use leptos::{ev, prelude::*};
use web_sys::{DragEvent, Element};

use super::state::Tree;
use crate::{
    platform::{browser, session},
    sync::live::set,
    widgets::nesting::nest,
};

#[derive(Clone, Copy)]
pub struct Drag {
    /// The parent that a drop would give.
    pub target: RwSignal<Option<Option<NoteId>>>,
    held: StoredValue<Option<NoteId>>,
    tree: Tree,
}

impl Drag {
    pub fn new(tree: Tree) -> Self {
        let drag = Self { target: RwSignal::new(None), held: StoredValue::new(None), tree };
        browser::listen(ev::dragstart, move |event| {
            drag.held.set_value(
                note_at(&event, "data-branch").or(note_at(&event, "data-note")).filter(|_| session::may_write()),
            );
        });
        browser::listen(ev::dragend, move |_| {
            drag.held.set_value(None);
            drag.target.set(None);
        });
        drag
    }

    pub fn over(self, event: &DragEvent) {
        let parent = note_at(event, "data-branch");
        if self.held.get_value().is_some_and(|held| Some(held) != parent) {
            event.prevent_default();
            set(self.target, Some(parent));
        }
    }

    pub fn release(self, event: &DragEvent) {
        let (Some(held), parent) = (self.held.write_value().take(), note_at(event, "data-branch")) else { return };
        event.prevent_default();
        self.target.set(None);
        if self.tree.app.rows.shown.read_untracked().notes.get(&held).is_some_and(|row| row.parent != parent) {
            nest(self.tree.app, vec![held], parent);
            _ = parent.map(|parent| self.tree.set_open(parent, true));
        }
    }
}

fn note_at(event: &DragEvent, attribute: &str) -> Option<NoteId> {
    use wasm_bindgen::JsCast;
    let element = event.target()?.dyn_into::<Element>().ok()?.closest(&format!("[{attribute}]")).ok()??;
    element.get_attribute(attribute)?.parse().ok()
}
