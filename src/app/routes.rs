//! The routes.

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    SsrMode,
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use super::shell::Shell;
use crate::{
    pages::{
        activity::ActivityPage,
        admin::AdminPage,
        auth::{JoinPage, LoginPage, ResetPage, SetupPage, SignOnFailedPage, SignUpPage},
        board::BoardPage,
        consent::ConsentPage,
        inbox::InboxPage,
        notes::{NotesPage, TrashPage},
        organise::OrganisePage,
        public_link::PublicLinkPage,
        settings::SettingsPage,
        workspace::WorkspacePage,
    },
    ui::{Missing, escaped},
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    // Async, so that the first HTML holds the cards instead of a script that will.
    view! {
        <Title formatter=title />
        <Router>
            <Routes fallback=|| view! { <Missing /> }>
                <Route path=path!("/login") view=LoginPage ssr=SsrMode::Async />
                <Route path=path!("/setup") view=SetupPage ssr=SsrMode::Async />
                <Route path=path!("/signup") view=SignUpPage ssr=SsrMode::Async />
                <Route path=path!("/join/:code") view=JoinPage ssr=SsrMode::Async />
                <Route path=path!("/reset/:code") view=ResetPage ssr=SsrMode::Async />
                <Route path=path!("/sso/failed") view=SignOnFailedPage ssr=SsrMode::Async />
                <Route path=path!("/shared/:code") view=PublicLinkPage ssr=SsrMode::Async />
                <Route path=path!("/oauth/authorize") view=ConsentPage ssr=SsrMode::Async />
                <ParentRoute path=path!("") view=Shell ssr=SsrMode::Async>
                    <Route path=path!("/board") view=BoardPage />
                    <Route path=path!("/board/:id") view=BoardPage />
                    <Route path=path!("/notes") view=NotesPage />
                    <Route path=path!("/trash") view=TrashPage />
                    <Route path=path!("/activity") view=ActivityPage />
                    <Route path=path!("/organise") view=OrganisePage />
                    <Route path=path!("/settings") view=SettingsPage />
                    <Route path=path!("/inbox") view=InboxPage />
                    <Route path=path!("/workspace") view=WorkspacePage />
                    <Route path=path!("/admin") view=AdminPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}

/// The page's title. Leptos does not escape it on the server, and the browser sets it as text.
fn title(page: String) -> String {
    format!("{} · Sidelong", if cfg!(feature = "ssr") { escaped(&page) } else { page })
}
