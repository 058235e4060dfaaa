//! Short messages that float over the app.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;

use super::{Icon, IconButton};

const LINGER: Duration = Duration::from_secs(9);
const MOST_AT_ONCE: usize = 3;

#[derive(Clone, Default)]
pub struct Toast {
    pub text: String,
    pub action: Option<(String, Arc<dyn Fn() + Send + Sync>)>,
    pub is_error: bool,
    /// It says what an edit did, and gives way to the next that does.
    pub of_edit: bool,
    /// Until it is dismissed.
    pub stays: bool,
}

#[derive(Clone, Copy)]
pub struct Toasts {
    showing: RwSignal<Vec<(u32, Toast)>>,
    last_id: StoredValue<u32>,
}

impl Toasts {
    pub fn provide() -> Self {
        let toasts = Self { showing: RwSignal::default(), last_id: StoredValue::new(0) };
        provide_context(toasts);
        toasts
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn show(self, toast: Toast) {
        self.last_id.update_value(|id| *id += 1);
        let id = self.last_id.get_value();
        if !toast.stays {
            set_timeout(move || self.dismiss(id), LINGER);
        }
        self.showing.update(|showing| {
            showing.retain(|(_, other)| other.text != toast.text && !(other.of_edit && toast.of_edit));
            showing.push((id, toast));
            showing.drain(..showing.len().saturating_sub(MOST_AT_ONCE));
        });
    }

    pub fn error(self, text: String) {
        self.show(Toast { text, is_error: true, ..Toast::default() });
    }

    pub fn clear_errors(self) {
        self.showing.update(|showing| showing.retain(|(_, toast)| !toast.is_error));
    }

    fn dismiss(self, id: u32) {
        self.showing.try_update(|showing| showing.retain(|(other, _)| *other != id));
    }
}

#[component]
pub fn ToastList() -> impl IntoView {
    let toasts = Toasts::get();
    let draw = move |(id, toast): (u32, Toast)| {
        let action = toast.action.map(|(label, act)| {
            let act = move |_| {
                act();
                toasts.dismiss(id);
            };
            view! { <button class="button" on:click=act>{label}</button> }
        });
        view! {
            <div class="toast" class:error=toast.is_error role=toast.is_error.then_some("alert")>
                <p>{toast.text}</p>
                {action}
                <IconButton icon=Icon::Close label=text!(common.dismiss) on:click=move |_| toasts.dismiss(id) />
            </div>
        }
    };
    view! { <div class="toasts" aria-live="polite"><For each=move || toasts.showing.get() key=|(id, _)| *id children=draw /></div> }
}
