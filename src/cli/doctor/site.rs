use std::{io, net::SocketAddr, time::Duration};

use anyhow::Result;
use reqwest::{Client, StatusCode};

use super::finding::Finding::{self, *};
use crate::cli::{hosting, serve};

const PATIENCE: Duration = Duration::from_secs(10);
const HANDSHAKE: [(&str, &str); 4] = [
    ("connection", "upgrade"),
    ("upgrade", "websocket"),
    ("sec-websocket-version", "13"),
    ("sec-websocket-key", "c2lkZWxvbmcgZG9jdG9yIQ=="),
];

pub async fn check(options: hosting::Options) -> Result<Finding> {
    let (listen, hosting) = options.check(None)?;
    let client = Client::builder().timeout(PATIENCE).http1_only().build()?;
    if let Err(error) = serve::bind(&listen, "SIDELONG_LISTEN").await {
        let is_taken = error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::AddrInUse);
        let health = async { client.get(format!("{}/healthz", hosting::address(None, &listen))).send().await.ok() };
        if !(is_taken && health.await.is_some_and(|answer| answer.headers().contains_key("x-request-id"))) {
            return Err(error);
        }
    }
    let Some(url) = &hosting.public_url else {
        if listen.parse::<SocketAddr>().map_or(listen.starts_with("localhost:"), |socket| socket.ip().is_loopback()) {
            return Ok(Fine(format!("none, so only this machine reaches http://{listen}")));
        }
        let fix = "Put a proxy with https in front, and set SIDELONG_PUBLIC_URL to its address.";
        return Ok(Doubtful(format!("none, and {listen} takes passwords without encryption"), fix.into()));
    };
    let site = url.origin().ascii_serialization();
    if url.path() != "/" {
        return Ok(Wrong(
            format!("Sidelong cannot live under the path {}", url.path()),
            "Give it a host name of its own.".into(),
        ));
    }
    let reach = format!("Start `sidelong serve`, and check that this name and its proxy lead to {listen}.");
    match client.get(format!("{site}/healthz")).send().await {
        Ok(answer) if answer.status().is_success() && answer.headers().contains_key("x-request-id") => {}
        Ok(answer) => return Ok(Wrong(format!("{site} is no healthy Sidelong ({})", answer.status()), reach)),
        Err(error) => {
            return Ok(Wrong(format!("{site} does not answer: {}", anyhow::Error::from(error).root_cause()), reach));
        }
    }
    // A handshake that arrives whole gets as far as the question of who is calling.
    let socket =
        HANDSHAKE.iter().fold(client.get(format!("{site}/api/live")), |get, (name, it)| get.header(*name, *it));
    let (found, fix) = if socket.send().await?.status() != StatusCode::UNAUTHORIZED {
        ("passes no WebSockets, so changes reach other tabs late", "Have the proxy pass Upgrade and Connection on.")
    } else if url.scheme() == "http" {
        ("takes passwords without encryption", "Serve it over https, and change SIDELONG_PUBLIC_URL to match.")
    } else if hosting.trusted_proxies.is_empty() {
        ("has all its visitors share one rate limit", "Set SIDELONG_TRUSTED_PROXIES to the proxy's address.")
    } else {
        return Ok(Fine(format!("{site} answers, with WebSockets")));
    };
    Ok(Doubtful(format!("{site} {found}"), fix.into()))
}
