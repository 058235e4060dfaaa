//! The site's files, from inside the binary. Their URLs hold a hash of them all, so browsers keep them for good.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::ensure;
use axum::{
    Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use rust_embed::Embed;

/// With the ending of the files that `scripts/build` packs so, the smallest first.
const ENCODINGS: [(&str, &str); 2] = [("br", "br"), ("gzip", "gz")];

#[derive(Embed)]
#[folder = "target/site"]
#[allow_missing = true]
struct Site;

pub fn router(folder: &str, fingerprint: &str) -> Router {
    Router::new().route(&format!("/{folder}/{{fingerprint}}/{{*name}}"), get(file)).with_state(fingerprint.to_owned())
}

pub fn fingerprint() -> anyhow::Result<String> {
    ensure!(Site::get("sidelong.wasm").is_some(), "this build has no site; run scripts/build");
    let mut hasher = DefaultHasher::new();
    Site::iter().filter_map(|name| Site::get(&name)).for_each(|file| file.metadata.sha256_hash().hash(&mut hasher));
    Ok(format!("{:x}", hasher.finish()))
}

async fn file(State(own): State<String>, Path((wanted, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    let Some(plain) = Site::get(&name) else { return StatusCode::NOT_FOUND.into_response() };
    // During an upgrade, a page of one build may ask a process of the other.
    let caching = if wanted == own { "public, max-age=31536000, immutable" } else { "no-store" };
    let headers = [
        (header::CONTENT_TYPE, plain.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, caching.to_owned()),
        (header::VARY, "accept-encoding".to_owned()),
    ];
    let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut usable = ENCODINGS.iter().filter(|(encoding, _)| accepted.contains(encoding));
    match usable.find_map(|(encoding, ending)| Some((*encoding, Site::get(&format!("{name}.{ending}"))?))) {
        Some((encoding, packed)) => (headers, [(header::CONTENT_ENCODING, encoding)], packed.data).into_response(),
        None => (headers, plain.data).into_response(),
    }
}
