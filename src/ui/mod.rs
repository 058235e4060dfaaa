//! Pieces that more than one screen uses.

mod dates;
mod filter_bar;
mod icon;
mod labels;
mod prose;
mod toasts;

pub use dates::{Today, day_label};
use domain::Error;
pub use filter_bar::{FilterBar, NoMatches};
pub use icon::{Icon, Logo};
pub use labels::{NoteFace, board_name, note_title};
use leptos::prelude::*;
pub use prose::Prose;
pub use toasts::{Toast, ToastList, Toasts};

use crate::fault::Fault;

#[component]
pub fn Empty(icon: Icon, title: String, children: Children) -> impl IntoView {
    view! { <div class="empty">{icon.draw()} <h2>{title}</h2> {children()}</div> }
}

/// Stands in for something that could not be loaded.
#[component]
pub fn Missing(#[prop(default = Fault(Error::NotFound))] fault: Fault) -> impl IntoView {
    view! {
        <Empty icon=Icon::Alert title=fault.message()>
            <a class="button" href="/board" rel="external">{text!(error.go_home)}</a>
        </Empty>
    }
}

/// A button that shows only an icon, and says the rest in its label.
#[component]
pub fn IconButton(icon: Icon, label: String) -> impl IntoView {
    view! { <button type="button" class="icon-button" aria-label=label.clone() title=label>{icon.draw()}</button> }
}
