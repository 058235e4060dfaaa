//! Draws the toasts.

use leptos::prelude::*;

use super::{each::Each, icon::Icon, icon_button::IconButton};
use crate::platform::toasts::{Toast, Toasts};

#[component]
pub fn ToastList() -> impl IntoView {
    let toasts = Toasts::get();
    let draw = move |(id, toast): (u32, Toast)| {
        let action = toast.action.map(|(label, act)| {
            let act = move |_| {
                act();
                toasts.dismiss(id);
            };
            view! {
                <button class="button" on:click=act>
                    {label}
                </button>
            }
        });
        view! {
            <div class="toast" class:error=toast.is_error role=toast.is_error.then_some("alert")>
                <p>{toast.text}</p>
                {action}
                <IconButton icon=Icon::Close label=text!(common.dismiss) on:click=move |_| toasts.dismiss(id) />
            </div>
        }
    };
    view! {
        <div class="toasts" aria-live="polite">
            <Each each=move || toasts.showing.get() key=|(id, _)| *id children=draw />
        </div>
    }
}
