//! The settings that say how people reach the server, and how they may sign in.

use std::net::IpAddr;

use anyhow::{Context, Result, bail};
use api::{Hosting, IpNet, Provider};
use clap::Args;
use url::Url;

use super::settings::non_empty;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    site: Site,
    /// The proxies whose X-Forwarded-For is believed: addresses or ranges, between commas.
    #[arg(long, env = "SIDELONG_TRUSTED_PROXIES", value_name = "LIST")]
    trusted_proxies: Option<String>,
    /// An OpenID Connect provider to sign in through, exactly as it names itself.
    #[arg(long, env = "SIDELONG_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// What that provider calls this server.
    #[arg(long, env = "SIDELONG_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// Its secret for this server. Better given in the environment, where other users cannot see it.
    #[arg(long, env = "SIDELONG_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// What the sign-in page calls that provider [default: its host]
    #[arg(long, env = "SIDELONG_OIDC_NAME", value_name = "NAME")]
    oidc_name: Option<String>,
}

#[derive(Args)]
pub struct Site {
    /// The address to listen on [default: 127.0.0.1:3000]
    #[arg(long, env = "SIDELONG_LISTEN", value_name = "HOST:PORT")]
    listen: Option<String>,
    /// The address that people use, when a proxy stands in front.
    #[arg(long, env = "SIDELONG_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
}

impl Options {
    /// After the address to listen on.
    pub fn check(self, data_dir: Option<std::path::PathBuf>) -> Result<(String, Hosting)> {
        let proxies = self.trusted_proxies.unwrap_or_default();
        let proxies = proxies.split([',', ' ']).filter(|proxy| !proxy.is_empty()).map(|proxy| {
            let range = proxy.parse::<IpNet>().or_else(|_| proxy.parse::<IpAddr>().map(IpNet::from)).ok();
            range.with_context(|| {
                format!("SIDELONG_TRUSTED_PROXIES has {proxy}, which is no address or range such as 10.0.0.0/8")
            })
        });
        let provider = match (non_empty(self.oidc_issuer), non_empty(self.oidc_client_id)) {
            (None, None) => None,
            (Some(issuer), Some(id)) => {
                let provider = Provider::new(non_empty(self.oidc_name), issuer, id, non_empty(self.oidc_client_secret));
                Some(provider.context("SIDELONG_OIDC_ISSUER is not an address")?)
            }
            _ => bail!("single sign-on needs both SIDELONG_OIDC_ISSUER and SIDELONG_OIDC_CLIENT_ID"),
        };
        let hosting = Hosting {
            public_url: self.site.public_url()?,
            trusted_proxies: proxies.collect::<Result<_>>()?,
            provider,
            data_dir,
        };
        Ok((self.site.listen(), hosting))
    }
}

impl Site {
    /// Without a final slash.
    pub fn address(&self) -> Result<String> {
        Ok(address(self.public_url()?.as_ref(), &self.listen()))
    }

    fn listen(&self) -> String {
        non_empty(self.listen.clone()).unwrap_or_else(|| "127.0.0.1:3000".to_owned())
    }

    fn public_url(&self) -> Result<Option<Url>> {
        let parse = |url: String| Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        non_empty(self.public_url.clone())
            .map(|url| parse(url).context("SIDELONG_PUBLIC_URL must start with http:// or https://"))
            .transpose()
    }
}

/// What to tell somebody to open.
pub fn address(public_url: Option<&Url>, listening: &str) -> String {
    match (public_url, listening.parse::<std::net::SocketAddr>()) {
        (Some(url), _) => url.origin().ascii_serialization(),
        (None, Ok(socket)) if socket.ip().is_unspecified() => format!("http://localhost:{}", socket.port()),
        (None, _) => format!("http://{listening}"),
    }
}
