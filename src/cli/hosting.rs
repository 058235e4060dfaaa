//! The settings that say how people reach the server, how they may sign in, and how it reaches them.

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
    #[command(flatten)]
    pub mail: Mail,
    /// Private addresses or ranges that push services may have, between commas.
    #[arg(long, env = "SIDELONG_PUSH_ALLOW", value_name = "LIST")]
    push_allow: Option<String>,
    #[command(flatten)]
    webhooks: Webhooks,
}

#[derive(Args)]
pub struct Webhooks {
    /// Private addresses or ranges that webhooks may reach, between commas.
    #[arg(long, env = "SIDELONG_WEBHOOK_ALLOW", value_name = "LIST")]
    webhook_allow: Option<String>,
}

#[derive(Args, Clone)]
pub struct Mail {
    /// The mail server: smtp://host:port, or smtps://user:password@host:port. Better given in the environment.
    #[arg(long, env = "SIDELONG_SMTP_URL", hide_env_values = true, value_name = "URL")]
    smtp_url: Option<String>,
    /// Who mail comes from, such as "Sidelong <notes@example.com>".
    #[arg(long, env = "SIDELONG_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,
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
            trusted_proxies: ranges("SIDELONG_TRUSTED_PROXIES", self.trusted_proxies)?,
            mailer: self.mail.check()?,
            push_allowed: ranges("SIDELONG_PUSH_ALLOW", self.push_allow)?,
            webhooks_allowed: self.webhooks.allowed()?,
            provider,
            data_dir,
        };
        Ok((self.site.listen(), hosting))
    }
}

fn ranges(setting: &str, list: Option<String>) -> Result<Vec<IpNet>> {
    let range = |item: &str| {
        let range = item.parse::<IpNet>().or_else(|_| item.parse::<IpAddr>().map(IpNet::from)).ok();
        range.with_context(|| format!("{setting} has {item}, which is no address or range such as 10.0.0.0/8"))
    };
    list.unwrap_or_default().split([',', ' ']).filter(|item| !item.is_empty()).map(range).collect()
}

impl Webhooks {
    pub fn allowed(self) -> Result<Vec<IpNet>> {
        ranges("SIDELONG_WEBHOOK_ALLOW", self.webhook_allow)
    }
}

impl Mail {
    pub fn check(self) -> Result<Option<delivery::Mailer>> {
        match (non_empty(self.smtp_url), non_empty(self.mail_from)) {
            (None, None) => Ok(None),
            (Some(url), Some(from)) => delivery::Mailer::new(&url, &from).map(Some),
            _ => bail!("mail needs both SIDELONG_SMTP_URL and SIDELONG_MAIL_FROM"),
        }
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
