//! The frame around every signed-in page. It creates the state that outlives navigation.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::components::Outlet;

use super::{
    extras::{EXTRAS, Place},
    keys, sidebar,
};
use crate::{
    panels::{chat::Chat, note::NotePanel},
    platform::{
        browser,
        session::{self, Session},
        storage,
        toasts::{Toast, Toasts},
        url_state::{self, UrlState},
        view_context::Screen,
    },
    sync::{
        drafts::Drafts, edits::Edits, live::Live, outbox, reads::Seed, recent_changes::RecentChanges, replica::Rows,
        typed_values::TypedValues,
    },
    ui::{Overlay, Today},
    widgets::{loading::not_here, page_header::Layout},
};

#[component]
pub fn Shell() -> impl IntoView {
    match Seed::take().zip(Session::get()) {
        Some((seed, session)) => view! { <Frame seed session /> }.into_any(),
        None => not_here(),
    }
}

#[component]
fn Frame(seed: Seed, session: Session) -> impl IntoView {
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
    let rows = Rows::provide(seed, session, outbox::provide(live), live);

    Overlay::provide();
    let edits = Edits::provide(rows, toasts);
    Drafts::provide(edits, url_state, toasts);
    TypedValues::provide(edits, toasts);

    Screen::provide();
    RecentChanges::provide();
    Today::provide();

    let layout = Layout::provide();
    keys::listen_for_keys(layout);

    let extras = RwSignal::new(None);
    Effect::new(move || spawn_local(async move { _ = extras.try_set(Some(live.keep_trying(&EXTRAS).await)) }));
    let extra = move |place| move || extras.get().map(|draw| untrack(|| draw(place)));
    Effect::new(move || {
        url_state.path.track();
        url_state.view.track();
        url_state.note.track();
        layout.menu_open.set(false);
    });
    Effect::new(move || {
        url_state.path.track();
        toasts.clear_errors();
    });

    let is_awake = RwSignal::new(false);
    Effect::new(move || is_awake.set(true));
    view! {
        <div
            class="shell"
            aria-busy=move || (!is_awake.get()).then_some("true")
            class:menu-open=layout.menu_open
            class:chat-open=move || layout.chat_open.get() == Some(true)
            class:chat-closed=move || layout.chat_open.get() == Some(false)
        >
            <sidebar::Sidebar />
            <div class="scrim" on:click=move |_| layout.menu_open.set(false)></div>
            <div class="stage">
                {extra(Place::AboveViews)} <div class="views">
                    <main class:covered=url_state.full>
                        <Outlet />
                    </main>
                    <NotePanel />
                </div> {extra(Place::BelowViews)}
            </div>
            <Chat />

            {extra(Place::OverAll)}
        </div>
    }
}
