//! Every page but the board, whose code is fetched apart from the app's.

use leptos::prelude::*;

use crate::{
    pages::{
        activity::ActivityPage,
        admin::AdminPage,
        auth::{ForgottenPage, JoinPage, LoginPage, ResetPage, SetupPage, SignOnFailedPage, SignUpPage},
        consent::ConsentPage,
        inbox::InboxPage,
        notes::{NotesPage, TrashPage},
        organise::OrganisePage,
        public_link::PublicLinkPage,
        settings::SettingsPage,
        today::TodayPage,
        workspace::WorkspacePage,
    },
    platform::lazy::Lazy,
    widgets::loading::with_code,
};

/// Draws a page, by the first part of its path.
type Pages = fn(&str) -> AnyView;

lazy! {
    static LISTS in everyday: Pages = |name| match name {
        "today" => TodayPage().into_any(),
        "trash" => TrashPage().into_any(),
        _ => NotesPage().into_any(),
    };
}

lazy! {
    static SETTINGS in settings: Pages = |name| match name {
        "activity" => ActivityPage().into_any(),
        "organise" => OrganisePage().into_any(),
        "inbox" => InboxPage().into_any(),
        "workspace" => WorkspacePage().into_any(),
        "admin" => AdminPage().into_any(),
        _ => SettingsPage().into_any(),
    };
}

lazy! {
    static ENTRANCES in settings: Pages = |name| match name {
        "setup" => SetupPage().into_any(),
        "signup" => SignUpPage().into_any(),
        "join" => JoinPage().into_any(),
        "forgotten" => ForgottenPage().into_any(),
        "reset" => ResetPage().into_any(),
        "sso" => SignOnFailedPage().into_any(),
        "shared" => PublicLinkPage().into_any(),
        "oauth" => ConsentPage().into_any(),
        _ => LoginPage().into_any(),
    };
}

/// The code of the page whose path begins with this part.
pub fn code_of(name: &str) -> Option<&'static Lazy<Pages>> {
    match name {
        "today" | "notes" | "trash" => Some(&LISTS),
        "activity" | "organise" | "inbox" | "workspace" | "admin" | "settings" => Some(&SETTINGS),
        "login" | "setup" | "signup" | "join" | "forgotten" | "reset" | "sso" | "shared" | "oauth" => Some(&ENTRANCES),
        _ => None,
    }
}

/// Whether the page whose path begins with this part is inside the workspace's frame.
#[cfg(feature = "ssr")]
pub fn is_in_workspace(name: &str) -> bool {
    name == "board" || code_of(name).is_some_and(|code| !std::ptr::eq(code, &ENTRANCES))
}

pub fn page(name: &'static str) -> impl Fn() -> AnyView + Clone + Send + Sync {
    move || code_of(name).map(|code| with_code(code, move |draw| draw(name))).into_any()
}

pub async fn fetch_ahead() {
    LISTS.load().await;
    SETTINGS.load().await;
}
