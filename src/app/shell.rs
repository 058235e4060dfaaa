//! The frame around every signed-in page. It creates the state that outlives navigation.

use leptos::prelude::*;
use leptos_router::components::Outlet;

use super::{keys, renames, screen_sharing, sidebar};
use crate::{
    pages::inbox,
    panels::{chat::Chat, import::DropZone, note::NotePanel},
    platform::{
        browser, session, storage,
        toasts::{Toast, Toasts},
        url_state::{self, UrlState},
        view_context::Screen,
    },
    sync::{
        catalog::Catalog, drafts::Drafts, edits::Edits, live::Live, pending_notes::PendingNote,
        recent_changes::RecentChanges, typed_values::TypedValues,
    },
    ui::{Overlay, OverlayHost, ToastList, Today},
    widgets::page_header::Layout,
};

#[component]
pub fn Shell() -> impl IntoView {
    let (url_state, toasts) = (UrlState::provide(), Toasts::provide());
    Effect::new(browser::report_time_zone);
    Effect::new(|| _ = storage::migrate_legacy_keys());
    session::remember_workspace();
    if !url_state::parameter("left").is_empty() {
        Effect::new(move || {
            toasts.show(Toast { text: text!(team.left), ..Toast::default() });
            url_state.replace("/board".into());
        });
    }
    let live = Live::provide(toasts);
    Catalog::provide();
    Overlay::provide();
    let edits = Edits::provide(live, toasts);
    PendingNote::resume(edits, toasts);
    Drafts::provide(edits, url_state, toasts);
    TypedValues::provide(edits, toasts);
    renames::keep_view_in_step(url_state, edits);
    Screen::provide();
    RecentChanges::provide();
    Today::provide();
    screen_sharing::keep_reporting();
    inbox::read_on_opening();
    let layout = Layout { menu_open: RwSignal::new(false), chat_open: RwSignal::new(None) };
    provide_context(layout);
    keys::listen_for_keys(layout);
    Effect::new(move || {
        url_state.path.track();
        url_state.view.track();
        layout.menu_open.set(false);
    });
    Effect::new(move || {
        url_state.path.track();
        toasts.clear_errors();
    });

    // Until the WASM runs, the controls are disabled: whatever was typed into them would be lost.
    let hydrated = RwSignal::new(false);
    Effect::new(move || hydrated.set(true));
    view! {
        <fieldset
            class="shell"
            role="presentation"
            disabled=move || !hydrated.get()
            class:menu-open=layout.menu_open
            class:chat-open=move || layout.chat_open.get() == Some(true)
            class:chat-closed=move || layout.chat_open.get() == Some(false)
        >
            <sidebar::Sidebar layout />
            <div class="scrim" on:click=move |_| layout.menu_open.set(false)></div>
            <div class="stage">
                <Banners />
                <div class="views">
                    <main class:covered=url_state.full>
                        <Outlet />
                    </main>
                    <NotePanel />
                </div>
                <ToastList />
            </div>
            <Chat />
            <DropZone />
            <OverlayHost />
        </fieldset>
    }
}

/// Says that the person has been signed out, or that a write is waiting for the server.
#[component]
fn Banners() -> impl IntoView {
    let (live, url_state) = (Live::get(), UrlState::get());
    let signed_out = move || {
        let next: String =
            form_urlencoded::byte_serialize(url_state.with_note(url_state.note.get()).as_bytes()).collect();
        view! {
            <p class="banner" role="alert">
                {text!(error.signed_out)}
                <a href=format!("/login?next={next}") rel="external">
                    {text!(login.sign_in)}
                </a>
            </p>
        }
    };
    let stalled = || {
        view! {
            <p class="banner" role="alert">
                {text!(error.stalled)}
            </p>
        }
    };
    (move || live.signed_out.get().then(signed_out), move || live.stalled.get().then(stalled))
}
