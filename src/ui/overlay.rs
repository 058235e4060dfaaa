//! The one layer above the app, which holds a menu, a question or a sheet. It is a modal `dialog`, so the browser keeps
//! the focus inside it and gives it back afterwards.

use std::sync::Arc;

use leptos::{ev, html::Dialog, prelude::*};
use web_sys::Element;

use super::{each::Each, icon::Icon, icon_button::IconButton};
use crate::platform::{browser, keyboard, url_state::UrlState};

#[component]
pub fn SheetHeader(title: String) -> impl IntoView {
    let overlay = Overlay::get();
    view! {
        <header>
            <h2>{title}</h2>
            <IconButton icon=Icon::Close label=text!(common.close) on:click=move |_| overlay.close() />
        </header>
    }
}

#[derive(Clone, Copy)]
pub struct Overlay {
    layer: RwSignal<Option<Layer>>,
    /// Where the next layer opens, as a style. A menu's follow-up opens where the menu was.
    place: StoredValue<Option<String>>,
    opened: StoredValue<u32>,
    dialog: NodeRef<Dialog>,
}

#[derive(Clone)]
struct Layer {
    number: u32,
    class: &'static str,
    label: String,
    view: Arc<dyn Fn() -> AnyView + Send + Sync>,
}

impl Overlay {
    pub fn provide() {
        provide_context(Self {
            layer: RwSignal::new(None),
            place: StoredValue::new(None),
            opened: StoredValue::new(0),
            dialog: NodeRef::new(),
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Opens the next layer beside the control that the event came from.
    pub fn at(self, event: &web_sys::Event) -> Self {
        let target: Element = event_target(event);
        self.beside(&target.closest("button").ok().flatten().unwrap_or(target))
    }

    pub fn beside(self, element: &Element) -> Self {
        let bounds = element.get_bounding_client_rect();
        let height = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
        let (below, above) = (height - bounds.bottom(), bounds.top());
        let side = match below > above.min(420.0) {
            true => format!("--top: {}px; --room: {below}px", bounds.bottom() + 4.0),
            false => format!("--bottom: {}px; --room: {above}px", height - above + 4.0),
        };
        self.place.set_value(Some(format!("--x: {}px; {side}", bounds.left())));
        self
    }

    pub fn centred(self) -> Self {
        self.place.set_value(None);
        self
    }

    /// The element in `view` that has `data-first` gets the focus.
    pub fn open(self, class: &'static str, label: String, view: impl Fn() -> AnyView + Send + Sync + 'static) {
        self.opened.update_value(|opened| *opened += 1);
        self.layer.set(Some(Layer { number: self.opened.get_value(), class, label, view: Arc::new(view) }));
    }

    /// Opens a dialog of medium size, with a heading.
    pub fn sheet(self, title: String, content: impl Fn() -> AnyView + Send + Sync + 'static) {
        self.centred().open("sheet", title.clone(), move || {
            view! {
                <div>
                    <SheetHeader title=title.clone() />
                    {content()}
                </div>
            }
            .into_any()
        });
    }

    pub fn is_open(self) -> bool {
        self.layer.read().is_some()
    }

    /// The page can take the focus as soon as this returns.
    pub fn close(self) {
        if self.layer.read_untracked().is_some() {
            self.layer.set(None);
            _ = self.dialog.get_untracked().map(|dialog| dialog.close());
        }
    }
}

#[component]
pub fn OverlayHost() -> impl IntoView {
    let (overlay, url_state) = (Overlay::get(), UrlState::get());
    let dialog = overlay.dialog;
    // What a layer acts on may go with the page or the note.
    Effect::watch(move || (url_state.path.track(), url_state.note.track()), move |_, _, _| overlay.close(), false);
    let draw = move |Layer { class, label, view, .. }| {
        Effect::new(move || {
            let Some(dialog) = dialog.get() else { return };
            let place = overlay.place.get_value();
            dialog.set_class_name(&format!("overlay {class} {}", if place.is_some() { "anchored" } else { "centred" }));
            _ = dialog.set_attribute("style", &place.unwrap_or_default());
            _ = dialog.set_attribute("aria-label", &label);
            _ = dialog.show_modal();
            browser::focus("dialog [data-first]");
        });
        view()
    };
    let escape = move |event: ev::KeyboardEvent| {
        if keyboard::pressed(&event, "Escape") {
            event.prevent_default();
            overlay.close();
        }
    };
    // A selection of text that ends outside is a click on the dialog too, so the press is what counts.
    let pressed_outside = StoredValue::new(false);
    let is_outside = |event: &web_sys::Event| event_target::<Element>(event).tag_name() == "DIALOG";
    view! {
        <dialog
            node_ref=dialog
            on:keydown=escape
            on:pointerdown=move |event| pressed_outside.set_value(is_outside(&event))
            on:click=move |event| {
                if pressed_outside.get_value() && is_outside(&event) {
                    overlay.close()
                }
            }
            on:close=move |_| {
                if dialog.get().is_some_and(|dialog| !dialog.open()) {
                    overlay.close()
                }
            }
        >
            <Each each=move || overlay.layer.get() key=|layer| layer.number children=draw />
        </dialog>
    }
}
