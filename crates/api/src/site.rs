//! The server's address, as a caller reaches it.

use axum::http::{HeaderMap, header, uri::Authority};
use url::{Host, Url};

use crate::Api;

impl Api {
    /// Without a final slash. The public URL if there is one, or else what the request was sent to.
    pub fn site(&self, headers: &HeaderMap) -> String {
        if let Some(url) = &self.hosting.public_url {
            return url.origin().ascii_serialization();
        }
        let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        let is_secure = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let sent_to =
            host.and_then(|host| Url::parse(&format!("{}://{host}", if is_secure { "https" } else { "http" })).ok());
        let is_plain = |site: &String| site.chars().all(|c| c.is_ascii_alphanumeric() || "-._:/[]".contains(c));
        sent_to
            .map(|url| url.origin().ascii_serialization())
            .filter(is_plain)
            .unwrap_or_else(|| "http://localhost".to_owned())
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
