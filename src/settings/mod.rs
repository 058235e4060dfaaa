//! The account, its preferences, the assistant, search, and MCP clients.

mod account;
mod connections;
mod instructions;
mod logins;
mod model;
mod new_token;
mod preferences;
mod search;
mod set_up;
mod trial;
mod usage;

use domain::{Account, Device};
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::{fault::Fault, loading::loaded, shell::PageHeader};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    account: Account,
    devices: Vec<Device>,
    provider: Option<String>,
    language: Option<String>,
    theme: Option<String>,
}

#[component]
pub fn SettingsPage() -> impl IntoView {
    view! {
        <PageHeader title=text!(nav.settings) />
        <div class="page">
            {loaded(|| (), |()| load_settings(), |data| (preferences::section(data.get()), account::section(data), logins::section(data)).into_any())}
            {model::section()}
            {search::section()}
            {usage::section()}
            {instructions::section()}
            {connections::section()}
        </div>
    }
}

#[server(input = Json)]
async fn load_settings() -> Result<Settings, Fault> {
    use crate::preferences::Preference;
    let ((store, actor), token) = (crate::server::signed_in()?, crate::server::caller()?.token);
    let (account, devices) = futures::try_join!(store.account(&actor), store.devices(&actor, &token))?;
    Ok(Settings {
        account,
        devices,
        provider: crate::server::provider(),
        language: Preference::Language.chosen(),
        theme: Preference::Theme.chosen(),
    })
}
