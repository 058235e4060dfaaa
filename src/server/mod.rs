//! Puts the pages, the server functions and the site's files together as one router.

mod assets;
mod gate;

use api::Api;
pub use assets::fingerprint;
use assistant::Assistant;
use axum::{Router, extract::DefaultBodyLimit, middleware::from_fn, response::Redirect, routing::get};
use leptos::{config::get_config_from_str, prelude::*};
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_async_with_context};
use leptos_i18n::Locale as _;
use leptos_meta::MetaTags;
use tower_http::compression::{
    CompressionLayer, CompressionLevel, DefaultPredicate, Predicate, predicate::NotForContentType,
};

use crate::{
    app::App,
    platform::{
        language,
        preferences::Preference,
        session::{self, Session},
        streamed,
    },
};

/// `fingerprint` is that of the site's files.
pub fn router(api: Api, assistant: Assistant, fingerprint: &str) -> anyhow::Result<Router> {
    let mut options = get_config_from_str(include_str!("../../Leptos.toml"))?;
    let assets = assets::router(&options.site_pkg_dir, fingerprint);
    options.site_pkg_dir = format!("{}/{fingerprint}", options.site_pkg_dir).into();

    let provided = api.clone();
    let provide = move || {
        provide_context(provided.clone());
        provide_context(assistant.clone());
    };
    let page = {
        let options = options.clone();
        move || document(options.clone())
    };
    let not_found = {
        let missing = || expect_context::<leptos_axum::ResponseOptions>().set_status(axum::http::StatusCode::NOT_FOUND);
        render_app_async_with_context(missing, page.clone())
    };
    // A turn's stream must reach the browser word by word, which compression would hold up.
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(NotForContentType::new("application/octet-stream")));
    let app = Router::new()
        .route("/", get(Redirect::to("/board")))
        .leptos_routes_with_context(&options, generate_route_list(App), provide, page)
        .fallback(not_found)
        .layer(from_fn(streamed::splice))
        // The gate has its own limit.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(gate::guard))
        .layer(compression)
        .with_state(options);
    Ok(api.serve(app).merge(assets))
}

fn document(options: LeptosOptions) -> impl IntoView {
    let file = |name: &str| format!("/{}/{name}", options.site_pkg_dir);
    let [style, icon, home_icon, manifest] =
        ["sidelong.css", "icon.svg", "icon-192.png", "manifest.webmanifest"].map(file);
    gate::allow_own_scripts();
    let session = Session::get().and_then(|session| serde_json::to_string(&session).ok());
    view! {
        <!DOCTYPE html>
        <html
            lang=language::current().as_str()
            data-here=session
            data-numerals=serde_json::to_string(&language::numerals()).ok()
            data-read-only=!session::may_write()
            data-theme=Preference::Theme.chosen()
        >
            <head>
                <meta charset="utf-8" />
                <meta
                    name="viewport"
                    content="width=device-width, initial-scale=1, interactive-widget=resizes-content"
                />
                <meta name="color-scheme" content="light dark" />
                <link rel="stylesheet" href=style />
                <link rel="icon" href=icon />
                <link rel="apple-touch-icon" href=home_icon />
                <link rel="manifest" href=manifest />
                <HydrationScripts options />
                <MetaTags />
            </head>
            <body>
                <App />
            </body>
        </html>
    }
}
