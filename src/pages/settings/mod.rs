//! The account, its preferences, the assistant, search, MCP clients and webhooks.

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
mod webhooks;

use leptos::prelude::*;

use self::data::load_settings;
use crate::widgets::{loading::loaded, page_header::PageHeader};

#[component]
pub fn SettingsPage() -> impl IntoView {
    let sections = [
        ("#preferences", text!(settings.preferences)),
        ("#account", text!(settings.account)),
        ("#notifications", text!(notify.title)),
        ("#model", text!(settings.model)),
        ("#connections", text!(connections.title)),
        ("#webhooks", text!(webhook.title)),
    ];
    view! {
        <PageHeader title=text!(nav.settings) />
        <nav class="sections" aria-label=text!(settings.sections)>
            {sections.map(|(href, name)| view! { <a href=href>{name}</a> })}
        </nav>
        <div class="page">
            {loaded(
                || (),
                |()| load_settings(),
                |data| (preferences::section(data.get()), account::section(data), logins::section(data)).into_any(),
            )} {notifications::section()} {model::section()} {search::section()} {usage::section()}
            {instructions::section()} {connections::section()} {webhooks::section()}
        </div>
    }
}
