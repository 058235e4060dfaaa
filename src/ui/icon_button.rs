//! A button that shows only an icon.

use leptos::prelude::*;

use super::icon::Icon;

/// A button that shows only an icon, and says the rest in its label.
#[component]
pub fn IconButton(icon: Icon, label: String) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" aria-label=label.clone() title=label>
            {icon.draw()}
        </button>
    }
}
