//! Shows rendered Markdown, and opens its links to notes in the panel.

use leptos::{ev::MouseEvent, prelude::*};
use web_sys::Element;

use crate::platform::url_state::UrlState;

/// HTML that the server rendered from Markdown and sanitised.
#[component]
pub fn Prose(#[prop(into)] html: Signal<String>) -> impl IntoView {
    let url_state = UrlState::get();
    let follow = move |event: MouseEvent| {
        let Ok(Some(link)) = event_target::<Element>(&event).closest("a") else { return };
        match link.get_attribute("href").unwrap_or_default().strip_prefix("?note=").map(str::parse) {
            Some(Ok(note)) => {
                event.prevent_default();
                url_state.open_note(Some(note));
            }
            _ => _ = link.set_attribute("target", "_blank"),
        }
    };
    view! { <div class="prose" inner_html=move || html.get() on:click=follow></div> }
}
