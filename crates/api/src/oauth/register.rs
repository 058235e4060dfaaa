//! Dynamic client registration, and the addresses that a client may be sent back to.

use axum::{body::Bytes, extract::State, http::StatusCode, response::Response};
use domain::{limits, text};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{Refused, uncached};
use crate::{Api, site::is_loopback};

/// Cursor registers this beside addresses that keep to the rules, and gives up if any is refused.
const CURSOR: &str = "cursor://anysphere.cursor-mcp/oauth/callback";
const MOST_ADDRESSES: usize = 10;
const LONGEST_ADDRESS: usize = 2_000;

#[derive(Deserialize)]
struct Registration {
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

pub async fn register(State(api): State<Api>, body: Bytes) -> Result<Response, Refused> {
    let Registration { client_name, redirect_uris } =
        serde_json::from_slice(&body).map_err(|error| Refused::new("invalid_client_metadata", error.to_string()))?;
    if !(1..=MOST_ADDRESSES).contains(&redirect_uris.len()) || !redirect_uris.iter().all(|uri| is_allowed(uri)) {
        let rule =
            format!("Give 1 to {MOST_ADDRESSES} redirect_uris, each https or on this machine, without a fragment.");
        return Err(Refused::new("invalid_redirect_uri", rule));
    }
    // The name is shown to a person who is deciding whether to trust it, so it cannot reorder the words around it.
    let name = text::without_overrides(&client_name.unwrap_or_default());
    let name = Some(text::shorten(&text::one_line(&name), limits::CLIENT_NAME - 1)).filter(|name| !name.is_empty());
    let client = api.store.register_client(name.as_deref().unwrap_or("MCP client"), &redirect_uris).await?;
    Ok(uncached(
        StatusCode::CREATED,
        json!({
            "client_id": client.id,
            "client_name": client.name,
            "redirect_uris": client.redirect_uris,
            "token_endpoint_auth_method": "none",
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
        }),
    ))
}

fn is_allowed(uri: &str) -> bool {
    let Ok(url) = Url::parse(uri) else { return false };
    let is_plain = url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    let is_safe = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    uri == CURSOR || (is_plain && is_safe && uri.len() <= LONGEST_ADDRESS && !uri.contains(char::is_control))
}

/// Exactly, except that a program on the person's machine gets a new port each time, under any name for that machine.
pub fn matches(registered: &str, asked: &str) -> bool {
    let local = |uri: &str| {
        let url = Url::parse(uri).ok().filter(|url| url.scheme() == "http" && is_loopback(url))?;
        Some((url.path().to_owned(), url.query().map(str::to_owned)))
    };
    registered == asked || (is_allowed(asked) && local(asked).is_some_and(|asked| local(registered) == Some(asked)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_and_this_machine_may_be_registered() {
        for uri in [CURSOR, "https://client.example/back?a=1", "http://localhost:8787/callback", "http://[::1]/"] {
            assert!(is_allowed(uri), "{uri}");
        }
        let refused = [
            "http://client.example/",
            "javascript:alert(1)",
            "cursor://other/",
            "https://a.example/#x",
            "https://me@a.example/",
            "",
        ];
        for uri in refused {
            assert!(!is_allowed(uri), "{uri}");
        }
    }

    #[test]
    fn only_the_port_and_name_of_this_machine_may_differ() {
        assert!(matches("http://localhost/callback", "http://127.0.0.1:53124/callback"));
        assert!(!matches("http://localhost/callback", "http://localhost:53124/other"));
        assert!(!matches("http://localhost/callback", "http://localhost.example/callback"));
        assert!(!matches("https://client.example/back", "https://client.example:8443/back"));
    }
}
