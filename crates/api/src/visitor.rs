//! Where a request came from. What it says of that is believed only from a configured proxy.

use std::net::{IpAddr, SocketAddr};

use axum::{
    extract::{ConnectInfo, Request, State},
    http::{HeaderMap, header},
};
use ipnet::IpNet;
use store::Visitor;

use crate::Api;

/// Each browser also names those that come after it here.
const BROWSERS: [(&str, &str); 5] =
    [("Edg", "Edge"), ("OPR/", "Opera"), ("Firefox/", "Firefox"), ("Chrome/", "Chrome"), ("Safari/", "Safari")];
const SYSTEMS: [(&str, &str); 7] = [
    ("iPhone", "iPhone"),
    ("iPad", "iPad"),
    ("Android", "Android"),
    ("CrOS", "ChromeOS"),
    ("Windows", "Windows"),
    ("Mac OS", "macOS"),
    ("Linux", "Linux"),
];

/// Adds the [`Visitor`] to the request.
pub async fn locate(State(api): State<Api>, mut request: Request) -> Request {
    let peer =
        request.extensions().get().map_or(Visitor::default().address, |ConnectInfo::<SocketAddr>(peer)| peer.ip());
    let headers = request.headers();
    let visitor = Visitor { address: address(peer, headers, &api.hosting.trusted_proxies), agent: agent(headers) };
    request.extensions_mut().insert(visitor);
    request
}

/// Each proxy appends the address that called it, so the list is read from its end, for as long as it names proxies.
fn address(peer: IpAddr, headers: &HeaderMap, proxies: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter();
    let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().split(',')).map(str::trim).rev();
    let parse = |hop: &str| hop.parse().ok().or_else(|| hop.parse().ok().map(|with_port: SocketAddr| with_port.ip()));
    let mut address = peer.to_canonical();
    while proxies.iter().any(|proxy| proxy.contains(&address))
        && let Some(earlier) = hops.next().and_then(parse)
    {
        address = IpAddr::to_canonical(&earlier);
    }
    address
}

fn agent(headers: &HeaderMap) -> String {
    let told = headers.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok()).unwrap_or_default();
    let names = [&BROWSERS[..], &SYSTEMS].map(|known| known.iter().find(|(mark, _)| told.contains(mark)));
    names.iter().flatten().map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_configured_proxy_is_believed() {
        let cases = [
            ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
            ("10.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
            ("::ffff:10.0.0.1", "203.0.113.9, 198.51.100.7:4711, 10.0.0.2", "198.51.100.7"),
            ("10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"),
        ];
        for (peer, forwarded, expected) in cases {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.parse().unwrap());
            let found = address(peer.parse().unwrap(), &headers, &["10.0.0.0/8".parse().unwrap()]);
            assert_eq!(found.to_string(), expected, "{peer} {forwarded}");
        }
    }
}
