//! The keys that work on every page. The board has more, in `pages::board::keys`.

use leptos::ev;

use super::{palette::open_palette, shortcuts};
use crate::{
    platform::{browser, keyboard, session},
    widgets::{app_state::AppState, daily_note, new_note::new_note, page_header::Layout, quick_add},
};

pub fn listen_for_keys(layout: Layout) {
    let app = AppState::get();
    browser::listen(ev::keydown, move |event| {
        let with_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
        match keyboard::shortcut(&event).as_deref() {
            _ if with_command && !event.shift_key() && keyboard::pressed(&event, "k") => match app.overlay.is_open() {
                true => app.overlay.close(),
                false => open_palette(app, layout),
            },
            _ if with_command
                && keyboard::pressed(&event, "z")
                && !keyboard::is_typing(&event)
                && !app.overlay.is_open() =>
            {
                if event.shift_key() {
                    app.redo()
                } else {
                    app.undo()
                }
            }
            Some("?") => shortcuts::open_sheet(app.overlay),
            Some("/") => match browser::find(".search input") {
                Some(field) => _ = field.focus(),
                None => open_palette(app, layout),
            },
            Some("n") => new_note(app),
            Some("c") if browser::find(".board").is_none() => new_note(app),
            Some("q") if session::may_write() => lazily!(quick_add::open_dialog(app: AppState)),
            Some("w") => lazily!(daily_note::open_today(app: AppState)),
            Some("a") => layout.open_chat(),
            _ => return,
        }
        event.prevent_default();
    });
}
