//! The state that outlives navigation, in one handle that a menu's actions can carry.

use leptos::prelude::*;

use crate::{
    platform::{toasts::Toasts, url_state::UrlState, view_context::Screen},
    sync::{
        catalog::Catalog,
        drafts::Drafts,
        edits::{Edit, Edits},
        live::Live,
    },
    ui::{Item, Overlay},
};

#[derive(Clone, Copy)]
pub struct AppState {
    pub url_state: UrlState,
    pub catalog: RwSignal<Catalog>,
    pub drafts: Drafts,
    pub edits: Edits,
    pub live: Live,
    pub overlay: Overlay,
    pub screen: Screen,
    pub toasts: Toasts,
}

impl AppState {
    pub fn get() -> Self {
        Self {
            url_state: UrlState::get(),
            catalog: Catalog::get(),
            drafts: Drafts::get(),
            edits: Edits::get(),
            live: Live::get(),
            overlay: Overlay::get(),
            screen: Screen::get(),
            toasts: Toasts::get(),
        }
    }

    /// Takes back the last step, which may be typing that is still waiting to be saved.
    pub fn undo(self) {
        self.edits.in_order(async move {
            self.drafts.flush().await;
            self.edits.undo().await;
        });
    }

    pub fn redo(self) {
        self.edits.in_order(async move {
            self.drafts.flush().await;
            self.edits.redo().await;
        });
    }

    /// A menu item that makes one edit.
    pub fn item(self, label: impl Into<String>, edit: Edit) -> Item {
        Item::new(label, move || self.edits.make(edit.clone()))
    }
}
