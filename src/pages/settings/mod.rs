//! The account, its preferences, the assistant, search, and MCP clients.

mod account;
mod client_setup;
mod connections;
mod data;
mod instructions;
mod logins;
mod model;
mod model_test;
mod new_token;
mod notifications;
mod preferences;
mod search;
mod usage;

use leptos::prelude::*;

use self::data::load_settings;
use crate::widgets::{loading::loaded, page_header::PageHeader};

#[component]
pub fn SettingsPage() -> impl IntoView {
    view! {
        <PageHeader title=text!(nav.settings) />
        <div class="page">
            {loaded(
                || (),
                |()| load_settings(),
                |data| (preferences::section(data.get()), account::section(data), logins::section(data)).into_any(),
            )} {notifications::section()} {model::section()} {search::section()} {usage::section()}
            {instructions::section()} {connections::section()}
        </div>
    }
}
