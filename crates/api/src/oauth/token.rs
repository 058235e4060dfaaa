//! Issuing and revoking tokens.

use axum::{
    Extension, Form,
    extract::{State, rejection::FormRejection},
    http::{HeaderMap, StatusCode},
    response::Response,
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use domain::Error;
use serde::Deserialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use store::{ACCESS_SECONDS, Redemption, Visitor};

use super::{Refused, is_our_resource, resource, scope, uncached};
use crate::Api;

#[derive(Deserialize)]
pub struct Grant {
    grant_type: String,
    client_id: String,
    code: Option<String>,
    code_verifier: Option<String>,
    redirect_uri: Option<String>,
    refresh_token: Option<String>,
    resource: Option<String>,
}

#[derive(Deserialize)]
pub struct Revocation {
    token: String,
}

pub async fn issue(
    State(api): State<Api>,
    Extension(visitor): Extension<Visitor>,
    headers: HeaderMap,
    grant: Result<Form<Grant>, FormRejection>,
) -> Result<Response, Refused> {
    let (site, Form(grant)) = (api.site(&headers), grant?);
    if grant.resource.is_some_and(|named| !is_our_resource(&site, &named)) {
        return Err(Refused::new("invalid_target", format!("The only resource is {}.", resource(&site))));
    }
    if api.store.client(&grant.client_id).await == Err(Error::NotFound) {
        let refused = Refused::new("invalid_client", "This client is not registered. Register it again.");
        return Err(Refused { status: StatusCode::UNAUTHORIZED, ..refused });
    }
    let needed = |name, value: Option<String>| {
        value.ok_or_else(|| Refused::new("invalid_request", format!("{name} is missing.")))
    };
    let challenge;
    let (secret, how) = match grant.grant_type.as_str() {
        "authorization_code" => {
            challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(needed("code_verifier", grant.code_verifier)?));
            (
                needed("code", grant.code)?,
                Redemption::Code { challenge: &challenge, redirect_uri: grant.redirect_uri.as_deref() },
            )
        }
        "refresh_token" => (needed("refresh_token", grant.refresh_token)?, Redemption::Refresh),
        _ => return Err(Refused::new("unsupported_grant_type", "Use authorization_code or refresh_token.")),
    };
    let redeemed = api.store.redeem(&grant.client_id, &secret, how, &resource(&site)).await;
    let tokens = match api.store.guard(&visitor, redeemed).await {
        Err(Error::SignedOut) => {
            return Err(Refused::new("invalid_grant", "It is wrong, expired, used or revoked. Sign in again."));
        }
        other => other?,
    };
    Ok(uncached(
        StatusCode::OK,
        json!({
            "access_token": tokens.access,
            "token_type": "Bearer",
            "expires_in": ACCESS_SECONDS,
            "refresh_token": tokens.refresh,
            "scope": scope(tokens.may_write),
        }),
    ))
}

pub async fn revoke(
    State(api): State<Api>,
    form: Result<Form<Revocation>, FormRejection>,
) -> Result<StatusCode, Refused> {
    api.store.revoke_by_secret(&form?.token).await?;
    Ok(StatusCode::OK)
}

impl From<FormRejection> for Refused {
    fn from(rejection: FormRejection) -> Self {
        Self::new("invalid_request", rejection.body_text())
    }
}
