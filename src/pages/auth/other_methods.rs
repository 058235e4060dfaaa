//! Single sign-on and signing up, where the server offers them.

use domain::{Error, Problem};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use super::form::dead_end;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, url_state::parameter},
    widgets::loading::loaded_once,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OtherMethods {
    pub is_open: bool,
    /// The name of the single sign-on provider.
    provider: Option<String>,
    sends_mail: bool,
}

/// The button for single sign-on. The query parameter says where to go afterwards.
pub fn provider_button(parameter: &str, value: &str) -> AnyView {
    let query =
        StoredValue::new(form_urlencoded::Serializer::new(String::new()).append_pair(parameter, value).finish());
    loaded_once(ways_in(), move |ways| {
        let button = |name| {
            view! {
                <a class="button provider" rel="external" href=format!("/sso/start?{}", query.get_value())>
                    {text!(entry.provider, name)}
                </a>
            }
        };
        ways.unwrap_or_default().provider.map(button).into_any()
    })
}

pub fn sign_up_link() -> AnyView {
    loaded_once(ways_in(), |ways| {
        let link = || {
            view! {
                <p>
                    {text!(entry.new_here)} " " <a href="/signup" rel="external">
                        {text!(entry.sign_up)}
                    </a>
                </p>
            }
        };
        ways.unwrap_or_default().is_open.then(link).into_any()
    })
}

pub fn forgotten_password() -> AnyView {
    loaded_once(ways_in(), |ways| match ways.unwrap_or_default().sends_mail {
        true => view! {
            <a href="/forgotten" rel="external">
                {text!(entry.forgotten_link)}
            </a>
        }
        .into_any(),
        false => view! { <small>{text!(entry.forgotten)}</small> }.into_any(),
    })
}

#[component]
pub fn SignOnFailedPage() -> impl IntoView {
    use Problem::*;
    // Anybody can write the address, so only errors that carry no words of their own are shown.
    let reason = match serde_json::from_slice(parameter("why").as_bytes()) {
        Ok(Error::Invalid(EmailTaken)) => text!(entry.not_connected),
        Ok(Error::Conflict) => text!(entry.identity_taken),
        Ok(
            error @ Error::Invalid(
                SignUpClosed | SignOnUnfinished | BadLink | BadEmail | TooManyAttempts | OtherIssuer | EmailUnverified,
            ),
        ) => AppError(error).message(),
        _ => text!(error.provider_failed),
    };
    dead_end(text!(entry.sign_on_failed), reason)
}

#[server(endpoint = "public/ways_in", input = Json)]
pub async fn ways_in() -> Result<OtherMethods, AppError> {
    let is_open = request::store().admissions().await?.sign_up == domain::SignUp::Open;
    Ok(OtherMethods { is_open, provider: request::provider(), sends_mail: request::api().hosting.mailer.is_some() })
}
