//! Web Push: encrypted as RFC 8291 says, from a server that names itself as RFC 8292 does.

use anyhow::{Context, Result, anyhow, ensure};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use domain::{PushTarget, text};
use ipnet::IpNet;
use p256::{
    PublicKey,
    ecdsa::{Signature, SigningKey, signature::Signer},
    elliptic_curve::rand_core::OsRng,
};
use reqwest::StatusCode;
use serde_json::json;
use url::Url;
use web_push_native::Auth;

use crate::{Message, destination::client_for};

const KEPT_SECONDS: i64 = 12 * 60 * 60;
/// With the subject and the path, it fits the 4 KB that a push service must take.
const LONGEST_TEXT: usize = 500;

pub struct Pusher {
    key: SigningKey,
    /// The private ranges that push services may be in.
    allowed: Vec<IpNet>,
}

#[derive(PartialEq)]
pub enum Pushed {
    Taken,
    /// The browser has ended its subscription.
    Gone,
}

pub fn new_push_key() -> Vec<u8> {
    SigningKey::random(&mut OsRng).to_bytes().to_vec()
}

impl Pusher {
    pub fn new(key: &[u8], allowed: Vec<IpNet>) -> Result<Self> {
        Ok(Self { key: SigningKey::from_slice(key).ok().context("the stored push key is damaged")?, allowed })
    }

    /// What a browser subscribes with.
    pub fn public_key(&self) -> String {
        BASE64.encode(self.key.verifying_key().to_encoded_point(false))
    }

    /// Whether anything could be sent there.
    pub async fn check(&self, target: &PushTarget) -> Result<()> {
        keys(target)?;
        client_for(&Url::parse(&target.endpoint)?, &self.allowed).await.map(drop)
    }

    /// `site` is how the push service can reach this server's admin.
    pub async fn send(
        &self,
        target: &PushTarget,
        site: &str,
        Message { subject, text, path }: &Message,
    ) -> Result<Pushed> {
        let (url, (key, auth)) = (Url::parse(&target.endpoint)?, keys(target)?);
        let plain =
            json!({ "title": text::shorten(subject, 250), "body": text::shorten(text, LONGEST_TEXT), "path": path });
        let body =
            web_push_native::encrypt(plain.to_string().into(), &key, &auth).map_err(|error| anyhow!("{error}"))?;
        let request = client_for(&url, &self.allowed).await?.post(url.clone());
        let request = request.header("authorization", self.authorization(&url, site)).header("ttl", KEPT_SECONDS);
        let request = request.header("content-encoding", "aes128gcm").header("urgency", "high").body(body);
        let status = request.send().await.map_err(reqwest::Error::without_url)?.status();
        if [StatusCode::NOT_FOUND, StatusCode::GONE].contains(&status) {
            return Ok(Pushed::Gone);
        }
        ensure!(status.is_success(), "the push service answered {status}");
        Ok(Pushed::Taken)
    }

    fn authorization(&self, url: &Url, site: &str) -> String {
        let expiry = chrono::Utc::now().timestamp() + KEPT_SECONDS;
        let claims = json!({ "aud": url.origin().ascii_serialization(), "exp": expiry, "sub": site });
        let signed =
            [json!({ "typ": "JWT", "alg": "ES256" }), claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let signature: Signature = self.key.sign(signed.as_bytes());
        format!("vapid t={signed}.{}, k={}", BASE64.encode(signature.to_bytes()), self.public_key())
    }
}

fn keys(PushTarget { p256dh, auth, .. }: &PushTarget) -> Result<(PublicKey, Auth)> {
    let decoded = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
    let key = decoded(p256dh).and_then(|bytes| PublicKey::from_sec1_bytes(&bytes).ok());
    key.zip(decoded(auth).and_then(|bytes| <[u8; 16]>::try_from(bytes).ok()).map(Auth::from))
        .context("the subscription's keys are not valid")
}
