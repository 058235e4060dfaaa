//! Shows rendered Markdown, and opens its links to notes in the panel.

use leptos::{ev::MouseEvent, prelude::*};
use web_sys::Element;

use crate::platform::{scripts, url_state::UrlState};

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
            _ if link.get_attribute("href").is_some_and(|href| href.starts_with('#')) => event.prevent_default(),
            _ => _ = link.set_attribute("target", "_blank"),
        }
    };
    Effect::new(move || html.with(|_| scripts::finish_prose()));
    view! { <div class="prose" inner_html=move || html.get() on:click=follow></div> }
}
