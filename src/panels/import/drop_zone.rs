//! The whole app takes files that are dropped on it.

use leptos::{ev, prelude::*};
use web_sys::DragEvent;

use super::flow;
use crate::{platform::browser, ui::Icon, widgets::app_state::AppState};

#[component]
pub fn DropZone() -> impl IntoView {
    let app = AppState::get();
    let hovering = RwSignal::new(false);
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    // Over the open note, a file is an attachment.
    let is_for_note =
        |event: &DragEvent| matches!(event_target::<web_sys::Element>(event).closest(".panel"), Ok(Some(_)));
    browser::listen(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            hovering.set(!is_for_note(&event));
        }
    });
    browser::listen(ev::dragleave, move |event| {
        hovering.update(|hovering| *hovering &= event.related_target().is_some())
    });
    browser::listen(ev::drop, move |event| {
        hovering.set(false);
        if has_files(&event) {
            // The editor may have redrawn the drop's target by now, so a drop that it took is known by that alone.
            if !event.default_prevented() && !is_for_note(&event) {
                flow::begin(app, event.data_transfer().and_then(|data| data.files()));
            }
            event.prevent_default();
        }
    });
    move || {
        hovering.get().then(|| {
            view! {
                <div class="drop-zone" role="status">
                    <p>{Icon::Import.draw()} {text!(import.drop)}</p>
                </div>
            }
        })
    }
}
