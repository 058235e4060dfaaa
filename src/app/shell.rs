//! The frame around every signed-in page. It creates the state that outlives navigation.

use leptos::{prelude::*, task::spawn_local};
use leptos_router::components::Outlet;

use super::{capture, keys, lazy_pages, renames, screen_sharing, sidebar};
use crate::{
    pages::inbox,
    panels::{
        chat::Chat,
        import::DropZone,
        note::{self, NotePanel},
    },
    platform::{
        browser,
        session::{self, Session},
        storage,
        toasts::{Toast, Toasts},
        url_state::{self, UrlState},
        view_context::Screen,
    },
    sync::{
        device_copy,
        drafts::Drafts,
        edits::Edits,
        live::Live,
        outbox::{self, Outbox},
        reads::Seed,
        recent_changes::RecentChanges,
        replica::Rows,
        socket,
        typed_values::TypedValues,
    },
    ui::{Overlay, OverlayHost, ToastList, Today},
    widgets::{app_state::AppState, loading::not_here, page_header::Layout},
};

lazy! {
    static RESUME in everyday: fn(AppState, TypedValues) = resume;
}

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
    socket::keep_in_step(rows, url_state);
    Overlay::provide();
    let edits = Edits::provide(rows, toasts);
    Drafts::provide(edits, url_state, toasts);
    TypedValues::provide(edits, toasts);
    renames::keep_view_in_step(url_state);
    Screen::provide();
    RecentChanges::provide();
    Today::provide();
    screen_sharing::keep_reporting();
    inbox::read_on_opening();
    let layout = Layout { menu_open: RwSignal::new(false), chat_open: RwSignal::new(None) };
    provide_context(layout);
    keys::listen_for_keys(layout);
    capture::take_launch();
    let (app, values) = (AppState::get(), TypedValues::get());
    Effect::new(move || spawn_local(fetch_code(app, values)));
    Effect::new(move || {
        url_state.path.track();
        url_state.view.track();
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
        </div>
    }
}

/// Fetches the rest of the app once the page works, beginning with what is wanted soonest.
async fn fetch_code(app: AppState, values: TypedValues) {
    app.live.keep_trying(&RESUME).await(app, values);
    note::PANEL.load().await;
    lazy_pages::fetch_ahead().await;
}

/// Takes up what the device has from earlier pages.
fn resume(app: AppState, values: TypedValues) {
    device_copy::keep(app.rows, app.url_state);
    spawn_local(app.drafts.resume());
    values.resume_all();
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
                    {match live.waiting.get() {
                        0 => text!(login.sign_in),
                        count => text!(sync.sign_in, count),
                    }}
                </a>
            </p>
        }
    };
    let unstored = Outbox::get().unstored;
    let stalled = move || {
        view! {
            <p class="banner" role="alert">
                {move || {
                    if unstored.read().iter().any(|(_, has_failed)| *has_failed) {
                        text!(sync.not_kept)
                    } else {
                        text!(error.stalled)
                    }
                }}
            </p>
        }
    };
    (move || live.signed_out.get().then(signed_out), move || live.stalled.get().then(stalled))
}
