//! The site's files, from inside the binary. Their URLs hold a hash of them all, so browsers keep them for good.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::ensure;
use axum::{
    Router,
    extract::Path,
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "target/site"]
#[allow_missing = true]
struct Site;

pub fn router(folder: &str) -> Router {
    Router::new().route(&format!("/{folder}/{{fingerprint}}/{{*name}}"), get(file))
}

pub fn fingerprint() -> anyhow::Result<String> {
    ensure!(Site::get("sidelong.wasm").is_some(), "this build has no site; run scripts/build");
    let mut hasher = DefaultHasher::new();
    Site::iter().filter_map(|name| Site::get(&name)).for_each(|file| file.metadata.sha256_hash().hash(&mut hasher));
    Ok(format!("{:x}", hasher.finish()))
}

async fn file(Path((_, name)): Path<(String, String)>, request: HeaderMap) -> Response {
    let Some(plain) = Site::get(&name) else { return StatusCode::NOT_FOUND.into_response() };
    let takes_gzip = request
        .get(header::ACCEPT_ENCODING)
        .and_then(|value| value.to_str().ok())
        .is_some_and(|value| value.contains("gzip"));
    let headers = [
        (header::CONTENT_TYPE, plain.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable".to_owned()),
        (header::VARY, "accept-encoding".to_owned()),
    ];
    match Site::get(&format!("{name}.gz")).filter(|_| takes_gzip) {
        Some(packed) => {
            (headers, [(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"))], packed.data).into_response()
        }
        None => (headers, plain.data).into_response(),
    }
}
