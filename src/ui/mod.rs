//! Pieces that more than one screen uses.

mod copyable;
mod dates;
mod differences;
mod focus;
mod icon;
mod labels;
mod menu;
mod overlay;
mod people;
mod picker;
mod prose;
mod questions;
mod toasts;

pub use copyable::copyable;
pub use dates::{Today, day_label};
pub use differences::differences;
use domain::Error;
pub use focus::Cursor;
pub use icon::{Icon, Logo};
pub use labels::*;
use leptos::prelude::*;
pub use menu::{Item, matching};
pub use overlay::{Overlay, OverlayHost};
pub use people::{avatar, person_row};
pub use picker::{Choice, Picker};
pub use prose::Prose;
pub use questions::{Form, Question};
pub use toasts::{Toast, ToastList, Toasts};

use crate::fault::Fault;

/// HTML for the content of a text area or the title, which Leptos would write into the first HTML unescaped. A first
/// line break would be dropped there too.
pub fn escaped(text: &str) -> String {
    let lead = if cfg!(feature = "ssr") && text.starts_with('\n') { "\n" } else { "" };
    lead.to_owned() + &text.replace('&', "&amp;").replace('<', "&lt;")
}

#[component]
pub fn Empty(icon: Icon, title: String, children: Children) -> impl IntoView {
    view! { <div class="empty">{icon.draw()} <h2>{title}</h2> {children()}</div> }
}

/// Stands in for something that could not be loaded.
#[component]
pub fn Missing(#[prop(default = Fault(Error::NotFound))] fault: Fault) -> impl IntoView {
    // A menu may be open on what has just gone.
    let overlay = use_context::<Overlay>().filter(|_| fault.0 == Error::NotFound);
    Effect::new(move || _ = overlay.map(Overlay::close));
    view! {
        <leptos_meta::Title text=fault.message() />
        <Empty icon=Icon::Alert title=fault.message()>
            <a class="button" href="/board" rel="external">{text!(error.go_home)}</a>
        </Empty>
    }
}

/// Why a form was refused, if it was.
pub fn problem_line(problem: RwSignal<Option<String>>) -> AnyView {
    (move || problem.get().map(|problem| view! { <p class="problem" role="alert">{problem}</p> })).into_any()
}

/// A button that shows only an icon, and says the rest in its label.
#[component]
pub fn IconButton(icon: Icon, label: String) -> impl IntoView {
    view! { <button type="button" class="icon-button" aria-label=label.clone() title=label>{icon.draw()}</button> }
}

/// Three dots. Whatever `open` opens appears beside them.
#[component]
pub fn MenuButton(label: String, open: impl Fn() + 'static) -> impl IntoView {
    let overlay = Overlay::get();
    let click = move |event: leptos::ev::MouseEvent| {
        overlay.at(&event);
        open();
    };
    view! {
        <button type="button" class="icon-button more" aria-haspopup="menu" aria-label=label on:click=click>{Icon::More.draw()}</button>
    }
}

#[component]
pub fn SheetHeader(title: String) -> impl IntoView {
    let overlay = Overlay::get();
    view! { <header><h2>{title}</h2> <IconButton icon=Icon::Close label=text!(common.close) on:click=move |_| overlay.close() /></header> }
}
