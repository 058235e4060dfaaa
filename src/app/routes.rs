//! The routes.

use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    SsrMode,
    components::{ParentRoute, Route, Router, Routes},
    path,
};

use super::{lazy_pages::page, shell::Shell};
use crate::{
    pages::board::BoardPage,
    ui::{Missing, escaped},
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    // Async, so that the first HTML holds what a page loads, instead of a script that will.
    view! {
        <Title formatter=title />
        <Router>
            <Routes fallback=|| view! { <Missing /> }>
                <Route path=path!("/login") view=page("login") ssr=SsrMode::Async />
                <Route path=path!("/setup") view=page("setup") ssr=SsrMode::Async />
                <Route path=path!("/signup") view=page("signup") ssr=SsrMode::Async />
                <Route path=path!("/join/:code") view=page("join") ssr=SsrMode::Async />
                <Route path=path!("/forgotten") view=page("forgotten") ssr=SsrMode::Async />
                <Route path=path!("/reset/:code") view=page("reset") ssr=SsrMode::Async />
                <Route path=path!("/sso/failed") view=page("sso") ssr=SsrMode::Async />
                <Route path=path!("/shared/:code") view=page("shared") ssr=SsrMode::Async />
                <Route path=path!("/oauth/authorize") view=page("oauth") ssr=SsrMode::Async />
                <ParentRoute path=path!("") view=Shell ssr=SsrMode::Async>
                    <Route path=path!("/board") view=BoardPage />
                    <Route path=path!("/board/:id") view=BoardPage />
                    <Route path=path!("/today") view=page("today") />
                    <Route path=path!("/notes") view=page("notes") />
                    <Route path=path!("/trash") view=page("trash") />
                    <Route path=path!("/activity") view=page("activity") />
                    <Route path=path!("/organise") view=page("organise") />
                    <Route path=path!("/settings") view=page("settings") />
                    <Route path=path!("/inbox") view=page("inbox") />
                    <Route path=path!("/workspace") view=page("workspace") />
                    <Route path=path!("/admin") view=page("admin") />
                </ParentRoute>
            </Routes>
        </Router>
    }
}

/// The page's title. Leptos does not escape it on the server, and the browser sets it as text.
fn title(page: String) -> String {
    format!("{} · Sidelong", if cfg!(feature = "ssr") { escaped(&page) } else { page })
}
