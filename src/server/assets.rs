//! The site's files, from inside the binary. Their URLs hold a hash of them all, so browsers keep them for good.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::ensure;
use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use rust_embed::Embed;
use tower_http::compression::CompressionLayer;

use crate::platform::language::LANGUAGES;

/// On all that a browser may store for going offline, so that it never stores a proxy's page instead.
pub const BUILD_HEADER: &str = "x-sidelong-build";

/// With the ending of the files that `scripts/build` packs so, the smallest first.
const ENCODINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

#[derive(Embed)]
#[folder = "target/site"]
#[allow_missing = true]
struct Site;

pub fn router(folder: &str, fingerprint: &str) -> Router {
    Router::new()
        .route(&format!("/{folder}/{{fingerprint}}/{{*name}}"), get(file))
        .route("/service-worker.js", get(service_worker))
        .layer(CompressionLayer::new())
        .with_state(fingerprint.to_owned())
}

pub fn fingerprint() -> anyhow::Result<String> {
    ensure!(Site::get("sidelong.wasm").is_some(), "this build has no site; run scripts/build");
    let mut hasher = DefaultHasher::new();
    Site::iter().filter_map(|name| Site::get(&name)).for_each(|file| file.metadata.sha256_hash().hash(&mut hasher));
    LANGUAGES.hash(&mut hasher);
    Ok(format!("{:x}", hasher.finish()))
}

async fn file(State(own): State<String>, Path((wanted, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    // A page of another build would break on this one's files.
    if wanted != own {
        return StatusCode::NOT_FOUND.into_response();
    }
    let headers =
        [("cache-control", "public, max-age=31536000, immutable"), ("vary", "accept-encoding"), (BUILD_HEADER, &own)];
    let texts = LANGUAGES.iter().find(|(language, _)| name == format!("text/{language}.txt"));
    match (texts, &*name) {
        (Some((_, texts)), _) => (headers, *texts).into_response(),
        (None, "files.json") => (headers, Json(files_for_offline())).into_response(),
        (None, name) => embedded(name, &request)
            .map_or(StatusCode::NOT_FOUND.into_response(), |file| (headers, file).into_response()),
    }
}

/// Its address decides which pages it serves, so it has no fingerprint.
async fn service_worker(request: HeaderMap) -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-cache")], embedded("service-worker.js", &request).ok_or(StatusCode::NOT_FOUND))
}

fn embedded(name: &str, request: &HeaderMap) -> Option<Response> {
    let plain = Site::get(name)?;
    let kind = [(header::CONTENT_TYPE, plain.metadata.mimetype().to_owned())];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut usable = ENCODINGS.iter().filter(|(encoding, _)| accepted.contains(encoding));
    Some(match usable.find_map(|(encoding, ending)| Some((*encoding, Site::get(&format!("{name}.{ending}"))?))) {
        Some((encoding, packed)) => (kind, [(header::CONTENT_ENCODING, encoding)], packed.data).into_response(),
        None => (kind, plain.data).into_response(),
    })
}

/// All but the editor's grammars, of which there are a hundred, and the renderers. Those are kept once a note has needed them.
fn files_for_offline() -> Vec<String> {
    let is_code = |name: &str| [".wasm", ".js", ".css", ".svg"].iter().any(|ending| name.ends_with(ending));
    let is_grammar = |name: &str| {
        name.strip_prefix("editor/")
            .is_some_and(|name| !["main.js", "prose.js"].contains(&name) && !name.starts_with("chunk-"))
    };
    Site::iter()
        .filter(|name| is_code(name) && !is_grammar(name) && !name.starts_with("renderers/"))
        .map(String::from)
        .collect()
}
