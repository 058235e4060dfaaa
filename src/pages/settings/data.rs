//! What the settings page loads.

use domain::{Account, Device};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::platform::error::AppError;
#[cfg(feature = "ssr")]
use crate::platform::{preferences::Preference, request};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub account: Account,
    pub devices: Vec<Device>,
    pub provider: Option<String>,
    pub language: Option<String>,
    pub theme: Option<String>,
}

#[server(input = Json)]
pub async fn load_settings() -> Result<Settings, AppError> {
    let ((store, actor), token) = (request::signed_in()?, request::caller()?.token);
    let (account, devices) = futures::try_join!(store.account(&actor), store.devices(&actor, &token))?;
    Ok(Settings {
        account,
        devices,
        provider: request::provider(),
        language: Preference::Language.chosen(),
        theme: Preference::Theme.chosen(),
    })
}
