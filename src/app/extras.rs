//! The parts of the frame that the board can wake without. Their code is fetched just afterwards.

use leptos::{prelude::*, task::spawn_local};

use super::{back, capture, first_steps::first_steps, lazy_pages, locale, renames, screen_sharing};
use crate::{
    pages::inbox,
    panels::{import::DropZone, note},
    platform::url_state::UrlState,
    sync::{device_copy, live::Live, outbox::Outbox, socket, typed_values::TypedValues},
    ui::{OverlayHost, ToastList},
    widgets::{app_state::AppState, quick_add::QUICK_ADD},
};

/// Where in the frame.
#[derive(Clone, Copy)]
pub enum Place {
    AboveViews,
    BelowViews,
    OverAll,
}

lazy! {
    pub static EXTRAS in everyday: fn(Place) -> AnyView = |place| match place {
        Place::AboveViews => Banners().into_any(),
        Place::BelowViews => (first_steps(), ToastList()).into_any(),
        Place::OverAll => {
            start_background_work();
            (DropZone(), OverlayHost()).into_any()
        }
    };
}

fn start_background_work() {
    let app = AppState::get();
    socket::keep_in_step(app.rows, app.url_state);
    device_copy::keep(app.rows, app.url_state);
    spawn_local(app.drafts.resume());
    TypedValues::get().resume_all();
    renames::keep_view_in_step(app.url_state);
    screen_sharing::keep_reporting();
    inbox::read_on_opening();
    back::closes_sheets(expect_context());
    locale::report();
    capture::take_launch();
    spawn_local(async {
        QUICK_ADD.load().await;
        note::PANEL.load().await;
        lazy_pages::fetch_ahead().await;
    });
}

/// Says that the person has been signed out, or that an edit is neither on the server nor on the device.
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
    let is_at_risk = move || live.stalled.get() && unstored.read().iter().any(|(_, has_failed)| *has_failed);
    let at_risk = || {
        view! {
            <p class="banner" role="alert">
                {text!(sync.not_kept)}
            </p>
        }
    };
    (move || live.signed_out.get().then(signed_out), move || is_at_risk().then(at_risk))
}
