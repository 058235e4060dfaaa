use leptos::{ev::MouseEvent, prelude::*};
use web_sys::Element;

use crate::address::Address;

/// HTML that the server rendered from Markdown and sanitised.
#[component]
pub fn Prose(#[prop(into)] html: Signal<String>) -> impl IntoView {
    let address = Address::get();
    let follow = move |event: MouseEvent| {
        let Ok(Some(link)) = event_target::<Element>(&event).closest("a") else { return };
        match link.get_attribute("href").unwrap_or_default().strip_prefix("?note=").map(str::parse) {
            Some(Ok(note)) => {
                event.prevent_default();
                address.open_note(Some(note));
            }
            _ => _ = link.set_attribute("target", "_blank"),
        }
    };
    view! { <div class="prose" inner_html=move || html.get() on:click=follow></div> }
}
