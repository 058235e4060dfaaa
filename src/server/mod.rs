//! Puts the pages, the server functions and the site's files together as one router.

mod assets;
mod edits;
mod gate;
pub mod jobs;
mod manifest;
mod messages;
mod seed;

use api::Api;
pub use assets::fingerprint;
use assistant::Assistant;
use axum::{
    Json, Router,
    extract::DefaultBodyLimit,
    http::header::LINK,
    middleware::{from_fn, from_fn_with_state},
    response::Redirect,
    routing::get,
};
use leptos::{config::get_config_from_str, prelude::*};
use leptos_axum::{LeptosRoutes, generate_route_list, render_app_async_with_context};

use leptos_meta::MetaTags;
use tower_http::compression::{
    CompressionLayer, CompressionLevel, DefaultPredicate, Predicate, predicate::NotForContentType,
};

use crate::{
    app::App,
    platform::{
        first_names::first_names,
        language,
        preferences::Preference,
        request,
        session::{self, Session},
        streamed,
    },
    sync::reads::{Seed, server::Build},
};

/// `fingerprint` is that of the site's files.
pub fn router(api: Api, assistant: Assistant, fingerprint: &str) -> anyhow::Result<Router> {
    let mut options = get_config_from_str(include_str!("../../Leptos.toml"))?;
    let assets = assets::router(&options.site_pkg_dir, fingerprint);
    options.site_pkg_dir = format!("{}/{fingerprint}", options.site_pkg_dir).into();

    let sources = (api.clone(), assistant, Build(fingerprint.to_owned()));
    let seeding = from_fn_with_state(sources.clone(), seed::attach);
    let provide = move || {
        let (api, assistant, build) = sources.clone();
        provide_context(api);
        provide_context(assistant);
        provide_context(build);
    };
    let files = format!("/{}", options.site_pkg_dir);
    let draw = |is_shell| {
        let files = files.clone();
        move || document(&files, is_shell)
    };
    let page = draw(false);
    let shell = ([(assets::BUILD_HEADER, fingerprint.to_owned())], render_app_async_with_context(|| {}, draw(true)));
    let shell = async move |request| (shell.0, shell.1(request).await);
    let manifest = async move |request| Json(manifest::manifest(&files, request));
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
        .route("/shell", get(shell))
        .route("/manifest.webmanifest", get(manifest))
        .leptos_routes_with_context(&options, generate_route_list(App), provide, page)
        .fallback(not_found)
        .layer(seeding)
        .layer(from_fn(streamed::splice))
        // The gate has its own limit.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(gate::guard))
        .layer(compression)
        .with_state(options);
    Ok(api.serve(app, |request| language::answering(request, first_names)).merge(assets))
}

/// A shell has nothing in it. The service worker keeps one, and the app draws itself into that from what the device has.
fn document(files: &str, is_shell: bool) -> impl IntoView + use<> {
    let texts = format!("text/{}.txt", language::current());
    let [style, icon, home_icon, boot, glue, wasm, texts] =
        ["sidelong.css", "icon.svg", "icon-192.png", "boot.js", "sidelong.js", "sidelong.wasm", &texts]
            .map(|name| format!("{files}/{name}"));
    let seed = Seed::take().map(|seed| (data("seed", &seed), seed.note.as_ref().map(|note| data("seeded-note", note))));
    gate::allow_own_scripts();
    // As a header, the download begins before the browser has started on the page.
    _ = format!("<{wasm}>; rel=preload; as=fetch; crossorigin").parse().map(|link| request::set_header(LINK, link));
    let session = Session::get().and_then(|session| serde_json::to_string(&session).ok());
    view! {
        <!DOCTYPE html>
        <html
            lang=language::current()
            data-shell=is_shell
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
                <link rel="manifest" href="/manifest.webmanifest" crossorigin="use-credentials" />
                <script src=boot></script>
                <link rel="modulepreload" href=glue />
                <link rel="preload" href=texts r#as="fetch" crossorigin="" />
                {seed}
                <MetaTags />
            </head>
            <body>{if is_shell { ().into_any() } else { view! { <App /> }.into_any() }}</body>
        </html>
    }
}

fn data(id: &'static str, value: &impl serde::Serialize) -> AnyView {
    // So that nothing in it ends its script.
    let json = serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c");
    view! { <script type="application/json" id=id inner_html=json></script> }.into_any()
}
