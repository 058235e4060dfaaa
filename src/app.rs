//! The routes.

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    SsrMode,
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use crate::{
    activity::ActivityPage,
    board::BoardPage,
    consent::ConsentPage,
    login::{LoginPage, SetupPage},
    notes::{NotesPage, TrashPage},
    organise::OrganisePage,
    settings::SettingsPage,
    shell::Shell,
    ui::Missing,
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    // Async, so that the first HTML holds the cards instead of a script that will.
    view! {
        <Title formatter=|page: String| format!("{page} · Sidelong") />
        <Router>
            <Routes fallback=|| view! { <Missing /> }>
                <Route path=path!("/login") view=LoginPage ssr=SsrMode::Async />
                <Route path=path!("/setup") view=SetupPage ssr=SsrMode::Async />
                <Route path=path!("/oauth/authorize") view=ConsentPage ssr=SsrMode::Async />
                <ParentRoute path=path!("") view=Shell ssr=SsrMode::Async>
                    <Route path=path!("/board") view=BoardPage />
                    <Route path=path!("/board/:id") view=BoardPage />
                    <Route path=path!("/notes") view=NotesPage />
                    <Route path=path!("/trash") view=TrashPage />
                    <Route path=path!("/activity") view=ActivityPage />
                    <Route path=path!("/organise") view=OrganisePage />
                    <Route path=path!("/settings") view=SettingsPage />
                </ParentRoute>
            </Routes>
        </Router>
    }
}
