//! Keeps the keyboard's place among cards or rows, which are drawn anew when they change or move.

use domain::NoteId;
use leptos::{ev, prelude::*};
use web_sys::{Element, Event};

use crate::{platform::browser, ui::Overlay};

/// Follows the elements that have `data-note`.
#[derive(Clone, Copy)]
pub struct Cursor(StoredValue<Option<NoteId>>);

impl Cursor {
    /// `changed` reads whatever the notes are drawn from.
    pub fn new(changed: impl Fn() + 'static) -> Self {
        let (cursor, overlay) = (Self(StoredValue::new(None)), Overlay::get());
        let follow = move |event: &Event| {
            let around = |selector| event_target::<Element>(event).closest(selector).ok().flatten();
            if around("dialog").is_none() {
                cursor
                    .0
                    .set_value(around("[data-note]").and_then(|note| note.get_attribute("data-note")?.parse().ok()));
            }
        };
        browser::listen(ev::focusin, move |event| follow(&event));
        browser::listen(ev::pointerdown, move |event| follow(&event));
        Effect::new(move || {
            changed();
            if !overlay.is_open() {
                request_animation_frame(move || {
                    if let Some(id) = cursor.note().filter(|_| browser::nothing_has_focus()) {
                        browser::focus_in_place(&Self::link(id));
                    }
                });
            }
        });
        cursor
    }

    pub fn note(self) -> Option<NoteId> {
        self.0.try_get_value().flatten()
    }

    pub fn go(self, id: NoteId) {
        self.0.set_value(Some(id));
        browser::focus(&Self::link(id));
    }

    pub fn link(id: NoteId) -> String {
        format!("main [data-note='{id}'] a")
    }
}
