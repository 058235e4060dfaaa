//! The keys that work everywhere. Those of the board are in `board::keys`.

mod palette;
mod shortcuts;

use leptos::ev;
pub use palette::open_palette;

use crate::{app_state::AppState, browser, notes::new_note, shell::Layout};

pub fn listen_for_keys(layout: Layout) {
    let app = AppState::get();
    browser::listen(ev::keydown, move |event| {
        let with_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        match browser::shortcut(&event).as_deref() {
            _ if with_command && !event.shift_key() && browser::pressed(&event, "k") => match app.overlay.is_open() {
                true => app.overlay.close(),
                false => open_palette(app, layout),
            },
            _ if with_command
                && browser::pressed(&event, "z")
                && !browser::is_typing(&event)
                && !app.overlay.is_open() =>
            {
                if event.shift_key() {
                    app.edits.redo()
                } else {
                    app.edits.undo()
                }
            }
            Some("?") => shortcuts::open_sheet(app.overlay),
            Some("/") => match browser::find(".search input") {
                Some(field) => _ = field.focus(),
                None => open_palette(app, layout),
            },
            Some("n") => new_note(app),
            Some("c") if browser::find(".board").is_none() => new_note(app),
            Some("a") => layout.open_chat(),
            _ => return,
        }
        event.prevent_default();
    });
}
