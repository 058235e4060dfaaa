//! What stands in for the panel in a page's first HTML.

/// Hydrating leaves the server's in place.
#[cfg(not(feature = "ssr"))]
pub fn html() -> String {
    String::new()
}

#[cfg(feature = "ssr")]
pub fn html() -> String {
    use leptos::prelude::*;

    use crate::platform::view_context::Screen;

    let chips = Screen::get().winner.get_untracked().chips();
    let chips = chips.iter().map(|chip| view! { <span class="chip">{super::chips::label(chip, &[])}</span> });
    view! {
        <header>
            <h2>{text!(chat.title)}</h2>
        </header>
        <footer>
            <div class="chips">{chips.collect_view()}</div>
        </footer>
    }
    .to_html()
}
