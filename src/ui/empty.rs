//! What a page shows when it has nothing, or could not be loaded.

use domain::Error;
use leptos::prelude::*;

use super::{icon::Icon, overlay::Overlay};
use crate::platform::error::AppError;

#[component]
pub fn Empty(icon: Icon, title: String, children: Children) -> impl IntoView {
    view! { <div class="empty">{icon.draw()} <h2>{title}</h2> {children()}</div> }
}

/// Stands in for something that could not be loaded.
#[component]
pub fn Missing(#[prop(default = AppError(Error::NotFound))] error: AppError) -> impl IntoView {
    // A menu may be open on what has just gone.
    let overlay = use_context::<Overlay>().filter(|_| error.0 == Error::NotFound);
    Effect::new(move || _ = overlay.map(Overlay::close));
    view! {
        <leptos_meta::Title text=error.message() />
        <Empty icon=Icon::Alert title=error.message()>
            <a class="button" href="/board" rel="external">
                {text!(error.go_home)}
            </a>
        </Empty>
    }
}
