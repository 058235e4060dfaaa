//! The conversation with an OpenID Connect provider: the code flow, with PKCE and a nonce.

use std::{io, time::Duration};

use anyhow::{Context, Result, ensure};
use futures::future::BoxFuture;
use openidconnect::{
    AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, DiscoveryError, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
    core::{
        CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreProviderMetadata,
        CoreUserInfoClaims,
    },
};
use serde::{Deserialize, Serialize};
use store::Identity;

const PATIENCE: Duration = Duration::from_secs(15);
const LARGEST_ANSWER: usize = 1 << 20;

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

pub struct Provider {
    /// For the button.
    pub name: String,
    issuer: IssuerUrl,
    client_id: ClientId,
    secret: Option<ClientSecret>,
    http: Http,
}

/// What ties the provider's answer to the browser that asked.
#[derive(Serialize, Deserialize)]
pub struct Proof {
    pub state: CsrfToken,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

#[derive(Debug, thiserror::Error)]
#[error("SIDELONG_OIDC_ISSUER must be exactly the address that the provider calls itself: {0}")]
pub struct OtherIssuer(String);

impl Provider {
    pub fn new(name: Option<String>, issuer: String, client_id: String, secret: Option<String>) -> Result<Self> {
        let issuer = IssuerUrl::new(issuer)?;
        let host = issuer.url().host_str().filter(|_| matches!(issuer.url().scheme(), "http" | "https"));
        let host = host.context("it must start with http:// or https://")?.to_owned();
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE).build()?;
        Ok(Self {
            name: name.unwrap_or(host),
            issuer,
            client_id: ClientId::new(client_id),
            secret: secret.map(ClientSecret::new),
            http: Http(http),
        })
    }

    /// Returns where to send the browser. With `afresh`, a login that it has at the provider does not count.
    pub(super) async fn begin(&self, back: String, afresh: bool) -> Result<(String, Proof)> {
        let (client, (challenge, verifier)) = (self.client(back).await?, PkceCodeChallenge::new_random_sha256());
        let request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(["email", "profile"].map(|scope| Scope::new(scope.to_owned())))
            .set_pkce_challenge(challenge);
        let (url, state, nonce) = if afresh { request.add_prompt(CoreAuthPrompt::Login) } else { request }.url();
        Ok((url.into(), Proof { state, nonce, verifier }))
    }

    pub(super) async fn finish(&self, back: String, code: String, proof: Proof) -> Result<Identity> {
        let client = self.client(back).await?;
        let exchange = client.exchange_code(AuthorizationCode::new(code))?.set_pkce_verifier(proof.verifier);
        let tokens = exchange.request_async(&self.http).await?;
        // Zitadel adds the project's id to the audiences. A token for several must say that it was issued to us.
        let verifier = client.id_token_verifier().set_other_audience_verifier_fn(|_| true);
        let claims = tokens.id_token().context("it sent no ID token")?.claims(&verifier, &proof.nonce)?;
        let is_ours = claims.authorized_party().map_or(claims.audiences().len() == 1, |party| *party == self.client_id);
        ensure!(is_ours, "its ID token was issued to another client");
        let (email, is_verified, name) = match claims.email() {
            Some(email) => (Some(email.clone()), claims.email_verified(), claims.name().cloned()),
            None => {
                let request = client.user_info(tokens.access_token().clone(), Some(claims.subject().clone()))?;
                let info: CoreUserInfoClaims = request.request_async(&self.http).await?;
                (info.email().cloned(), info.email_verified(), info.name().cloned())
            }
        };
        Ok(Identity {
            issuer: claims.issuer().to_string(),
            subject: claims.subject().to_string(),
            email: email.map(String::from).unwrap_or_default(),
            email_is_verified: is_verified == Some(true),
            name: name.and_then(|name| name.get(None).map(|name| name.to_string())).unwrap_or_default(),
        })
    }

    /// Asked for each time, so that new keys and addresses count at once.
    async fn client(&self, back: String) -> Result<Client> {
        let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await;
        let metadata = metadata.map_err(|error| match error {
            DiscoveryError::Validation(cause) => anyhow::Error::new(OtherIssuer(cause)),
            other => other.into(),
        })?;
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        Ok(CoreClient::from_provider_metadata(metadata, self.client_id.clone(), self.secret.clone())
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::new(back)?))
    }
}

/// The library's own adapter is for an older reqwest.
struct Http(reqwest::Client);

impl<'a> AsyncHttpClient<'a> for Http {
    type Error = io::Error;
    type Future = BoxFuture<'a, io::Result<HttpResponse>>;

    fn call(&'a self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            let request = request.try_into().map_err(io::Error::other)?;
            let mut answer = self.0.execute(request).await.map_err(io::Error::other)?;
            let mut response = HttpResponse::new(Vec::new());
            (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
            while let Some(chunk) = answer.chunk().await.map_err(io::Error::other)? {
                response.body_mut().extend(chunk);
                if response.body().len() > LARGEST_ANSWER {
                    return Err(io::Error::other("its answer is over 1 MB"));
                }
            }
            Ok(response)
        })
    }
}
