//! The state that outlives navigation, in one handle that a menu's actions can carry.

use crate::sync::replica::Rows;
use domain::replica::Catalog;
use leptos::prelude::*;

use crate::{
    platform::{toasts::Toasts, url_state::UrlState, view_context::Screen},
    sync::{
        drafts::Drafts,
        edits::{Edit, Edits},
        live::Live,
    },
    ui::{Item, Overlay},
};

#[derive(Clone, Copy)]
pub struct AppState {
    pub url_state: UrlState,
    pub catalog: Memo<Catalog>,
    pub drafts: Drafts,
    pub edits: Edits,
    pub live: Live,
    pub overlay: Overlay,
    pub rows: Rows,
    pub screen: Screen,
    pub toasts: Toasts,
}

impl AppState {
    pub fn get() -> Self {
        Self {
            url_state: UrlState::get(),
            catalog: Rows::get().catalog,
            drafts: Drafts::get(),
            edits: Edits::get(),
            live: Live::get(),
            overlay: Overlay::get(),
            rows: Rows::get(),
            screen: Screen::get(),
            toasts: Toasts::get(),
        }
    }

    /// Takes back the last step, which may be typing that is still waiting to be saved.
    pub fn undo(self) {
        self.step(true);
    }

    pub fn redo(self) {
        self.step(false);
    }

    fn step(self, is_undo: bool) {
        fn step(app: AppState, is_undo: bool) {
            app.edits.in_order(async move {
                app.drafts.flush().await;
                if is_undo { app.edits.undo().await } else { app.edits.redo().await }
            });
        }
        let app = self;
        lazily!(step(app: AppState, is_undo: bool));
    }

    /// A menu item that makes one edit.
    pub fn item(self, label: impl Into<String>, edit: Edit) -> Item {
        Item::new(label, move || self.edits.make(edit.clone()))
    }
}
