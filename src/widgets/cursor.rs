//! Keeps the keyboard's place among cards or rows, which are drawn anew when they change or move.

use domain::NoteId;
use leptos::{ev, prelude::*};
use web_sys::{Element, Event};

use crate::{platform::browser, sync::live::set, ui::Overlay};

/// Follows the elements that have `data-note`.
#[derive(Clone, Copy)]
pub struct Cursor(RwSignal<Option<NoteId>>);

impl Cursor {
    /// `changed` reads whatever the notes are drawn from.
    pub fn new(changed: impl Fn() + 'static) -> Self {
        let (cursor, overlay) = (Self(RwSignal::new(None)), Overlay::get());
        let follow = move |event: &Event| {
            let around = |selector| event_target::<Element>(event).closest(selector).ok().flatten();
            if around("dialog").is_none() {
                set(cursor.0, around("[data-note]").and_then(|note| note.get_attribute("data-note")?.parse().ok()));
            }
        };
        browser::listen(ev::focusin, move |event| follow(&event));
        browser::listen(ev::pointerdown, move |event| follow(&event));
        Effect::new(move || {
            changed();
            if !overlay.is_open() {
                cursor.keep_focus();
            }
        });
        cursor
    }

    /// Gives the focus back in the next frame, if drawing has taken it.
    pub fn keep_focus(self) {
        request_animation_frame(move || {
            if let Some(id) = self.note().filter(|_| browser::nothing_has_focus()) {
                browser::focus_in_place(&Self::link(id));
            }
        });
    }

    pub fn note(self) -> Option<NoteId> {
        self.0.try_get_untracked().flatten()
    }

    /// As [`Cursor::note`], for a view that follows it.
    pub fn tracked(self) -> Option<NoteId> {
        self.0.get()
    }

    pub fn go(self, id: NoteId) {
        self.0.set(Some(id));
        match browser::find(&Self::link(id)) {
            Some(link) => _ = link.focus(),
            // A long column draws it only now.
            None => request_animation_frame(move || browser::focus(&Self::link(id))),
        }
    }

    pub fn link(id: NoteId) -> String {
        format!("main [data-note='{id}'] a")
    }
}
