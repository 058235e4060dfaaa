//! Refuses writes and WebSockets that a page of another site asked for.

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use url::Url;

use crate::Api;

const REFUSAL: &str = "Refused: this request came from another site. \
If Sidelong is behind a proxy, set SIDELONG_PUBLIC_URL to the address that people use.\n";

pub async fn check(State(api): State<Api>, request: Request, next: Next) -> Response {
    let only_reads = request.method().is_safe() && !request.headers().contains_key(header::UPGRADE);
    if only_reads || is_from_here(request.headers(), api.hosting.public_url.as_ref()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, REFUSAL).into_response()
    }
}

fn is_from_here(headers: &HeaderMap, public_url: Option<&Url>) -> bool {
    let get = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // Browsers send this only to https and localhost.
    if let Some(site) = get("sec-fetch-site") {
        return site == "same-origin" || site == "none";
    }
    // With neither header the caller is no browser, and holds nobody's cookie but its own.
    let Some(origin) = get("origin") else { return true };
    public_url.is_some_and(|url| url.origin().ascii_serialization() == origin)
        || origin.split_once("://").is_some_and(|(_, host)| Some(host) == get("host"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_pages_may_write() {
        let public_url = Url::parse("http://notes.example/").unwrap();
        let cases: [(&[(&'static str, &str)], bool); 8] = [
            (&[], true),
            (&[("sec-fetch-site", "same-origin"), ("origin", "https://anything.example")], true),
            (&[("sec-fetch-site", "same-site"), ("origin", "http://nas:3000")], false),
            (&[("origin", "http://nas:3000")], true),
            (&[("origin", "http://notes.example")], true),
            (&[("origin", "http://nas:8080")], false),
            (&[("origin", "http://notes.example.other.example")], false),
            (&[("origin", "null")], false),
        ];
        for (sent, allowed) in cases {
            let mut headers = HeaderMap::new();
            for (name, value) in sent.iter().chain(&[("host", "nas:3000")]) {
                headers.insert(*name, value.parse().unwrap());
            }
            assert_eq!(is_from_here(&headers, Some(&public_url)), allowed, "{sent:?}");
        }
    }
}
