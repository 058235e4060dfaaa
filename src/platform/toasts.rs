//! The short messages that float over the app. `ui::ToastList` draws them.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;

const LINGER: Duration = Duration::from_secs(9);
const MOST_AT_ONCE: usize = 3;

#[derive(Clone, Default)]
pub struct Toast {
    pub text: String,
    pub action: Option<(String, Arc<dyn Fn() + Send + Sync>)>,
    pub is_error: bool,
    /// It reports an edit, and is replaced by the next toast that does.
    pub of_edit: bool,
    /// It stays until it is dismissed.
    pub stays: bool,
}

#[derive(Clone, Copy)]
pub struct Toasts {
    pub showing: RwSignal<Vec<(u32, Toast)>>,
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

    pub fn dismiss(self, id: u32) {
        self.showing.try_update(|showing| showing.retain(|(other, _)| *other != id));
    }
}
