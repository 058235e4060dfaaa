//! Keeps requests to addresses that users give away from the server's own network.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;
use reqwest::{Client, redirect::Policy};
use url::{Host, Url};

use crate::PATIENCE;

/// IANA's special-purpose ranges. Of IPv6, only global unicast counts as public at all.
const PRIVATE: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 \
192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 \
2001:db8::/32 2002::/16";

#[derive(Debug, thiserror::Error)]
#[error("the address is private, or not https")]
pub struct Barred;

/// A client that reaches only the addresses that were checked, and follows no redirect. Only an `allowed` one may be
/// private, or take plain HTTP.
pub async fn client_for(url: &Url, allowed: &[IpNet]) -> Result<Client> {
    let port = url.port_or_known_default().context("the address is not a web address")?;
    let addresses: Vec<SocketAddr> = match url.host().context("the address has no host")? {
        Host::Domain(name) => tokio::net::lookup_host((name, port)).await.context("its host was not found")?.collect(),
        Host::Ipv4(address) => vec![(address, port).into()],
        Host::Ipv6(address) => vec![(address, port).into()],
    };
    for address in addresses.iter().map(|it| it.ip().to_canonical()) {
        let is_allowed = allowed.iter().any(|range| range.contains(&address));
        ensure!(is_allowed || (url.scheme() == "https" && is_public(address)), Barred);
    }
    let client = Client::builder().timeout(PATIENCE).redirect(Policy::none()).no_proxy();
    Ok(client.resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses).build()?)
}

fn is_public(address: IpAddr) -> bool {
    !PRIVATE.split(' ').filter_map(|range| range.parse::<IpNet>().ok()).any(|range| range.contains(&address))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_addresses_outside_the_special_ranges_are_public() {
        let is_public = |address: &str| super::is_public(address.parse::<std::net::IpAddr>().unwrap().to_canonical());
        assert!(
            !["127.0.0.1", "10.1.2.3", "172.31.0.1", "100.64.0.1", "::1", "::ffff:10.0.0.1", "fd00::1", "fe80::1"]
                .into_iter()
                .any(is_public)
        );
        assert!(["172.32.0.1", "100.128.0.1", "2600::1"].into_iter().all(is_public));
    }
}
