//! Posts events, signed as Standard Webhooks.

use anyhow::{Result, anyhow, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use ipnet::IpNet;
use reqwest::{Client, header};
use url::Url;

use crate::destination::{Barred, client_for};

pub fn new_secret() -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(rand::random::<[u8; 32]>()))
}

/// The address in its normal form, if it may be used. A host that is not found yet passes: every sending checks again.
pub async fn checked_url(url: &str, allowed: &[IpNet]) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    (!client_for(&url, allowed).await.is_err_and(|error| error.is::<Barred>())).then(|| url.into())
}

pub struct Receiver {
    url: Url,
    client: Client,
    signer: standardwebhooks::Webhook,
}

impl Receiver {
    pub async fn new(url: &str, secret: &str, allowed: &[IpNet]) -> Result<Self> {
        let url = Url::parse(url)?;
        Ok(Self { client: client_for(&url, allowed).await?, url, signer: standardwebhooks::Webhook::new(secret)? })
    }

    /// An error quotes neither the address, which may hold a secret, nor the answer.
    pub async fn send(&self, id: &str, payload: &str) -> Result<()> {
        let now = chrono::Utc::now().timestamp();
        let request = (self.client.post(self.url.clone()))
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::USER_AGENT, concat!("Sidelong/", env!("CARGO_PKG_VERSION")))
            .header("webhook-id", id)
            .header("webhook-timestamp", now)
            .header("webhook-signature", self.signer.sign(id, now, payload.as_bytes())?);
        let answer = request.body(payload.to_owned()).send().await.map_err(|error| match error.is_timeout() {
            true => anyhow!("it did not answer in time"),
            false => anyhow!("it cannot be reached: {}", anyhow!(error.without_url()).root_cause()),
        })?;
        ensure!(!answer.status().is_redirection(), "it answered {}, and redirects are not followed", answer.status());
        ensure!(answer.status().is_success(), "it answered {}", answer.status());
        Ok(())
    }
}
