//! The panel itself: its width, its focus, and closing it.

use domain::NoteId;
use leptos::{ev, html::Section, prelude::*};
use web_sys::Element;

use crate::{
    platform::{browser, keyboard, storage, url_state::UrlState},
    ui::{Icon, IconButton},
    widgets::cursor::Cursor,
};

const STORAGE_KEY: &str = "panel-width";
const NARROWEST: i32 = 360;
const USUAL: i32 = 520;
const WIDEST: i32 = 1_600;
const KEY_STEP: i32 = 40;

#[component]
pub fn Frame(id: NoteId, children: Children) -> impl IntoView {
    let url_state = UrlState::get();
    browser::listen(ev::keydown, move |event| {
        if keyboard::pressed(&event, "Escape") && !event.default_prevented() {
            event.prevent_default();
            url_state.open_note(None);
        }
    });
    let (section, width) = (NodeRef::<Section>::new(), RwSignal::new(USUAL));
    take_focus(section, id);
    Effect::new(move || width.set(storage::load(STORAGE_KEY).unwrap_or(USUAL)));
    view! {
        <section
            class="panel"
            class:full=url_state.full
            class:usual=move || width.get() == USUAL
            style=("--width", move || format!("{}px", width.get()))
            tabindex="-1"
            node_ref=section
            aria-label=text!(note.panel)
        >
            <span class="panel-close">
                <IconButton icon=Icon::Close label=text!(common.close) on:click=move |_| url_state.open_note(None) />
            </span>
            {children()}
            <Edge section width />
        </section>
    }
}

#[component]
fn Edge(section: NodeRef<Section>, width: RwSignal<i32>) -> impl IntoView {
    let resize = move |wanted: i32| {
        let room =
            section.get().and_then(|section| section.parent_element()).map_or(WIDEST, |stage| stage.client_width());
        width.set(wanted.min(room).clamp(NARROWEST, WIDEST));
        storage::save(STORAGE_KEY, &width.get());
    };
    let follow = move |event: ev::PointerEvent| {
        if let Some(section) =
            section.get().filter(|_| event_target::<Element>(&event).has_pointer_capture(event.pointer_id()))
        {
            resize(section.get_bounding_client_rect().right() as i32 - event.client_x());
        }
    };
    let step = move |event: ev::KeyboardEvent| {
        let way =
            i32::from(keyboard::pressed(&event, "ArrowLeft")) - i32::from(keyboard::pressed(&event, "ArrowRight"));
        if way != 0 {
            resize(width.get() + way * KEY_STEP);
        }
    };
    view! {
        <div
            class="panel-edge"
            role="separator"
            tabindex="0"
            aria-orientation="vertical"
            aria-label=text!(note.resize)
            aria-valuemin=NARROWEST
            aria-valuemax=WIDEST
            aria-valuenow=width
            on:pointerdown=move |event| {
                event.prevent_default();
                _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
            }
            on:pointermove=follow
            on:dblclick=move |_| resize(USUAL)
            on:keydown=step
        ></div>
    }
}

/// The keyboard follows the panel in, and goes back to the note's card or row when it closes.
fn take_focus(section: NodeRef<Section>, id: NoteId) {
    Effect::new(move || {
        let Some(section) = section.get() else { return };
        if !section.matches(":focus-within").unwrap_or_default() {
            _ = section.focus();
        }
        on_cleanup(move || {
            request_animation_frame(move || {
                if browser::nothing_has_focus() {
                    browser::focus(&Cursor::link(id));
                }
            });
        });
    });
}
