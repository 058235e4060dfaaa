//! Language and theme, the account, the assistant, search, and MCP clients.

mod connections;
mod instructions;
mod model;
mod new_token;
mod plan_form;
mod plans;
mod search;
mod set_up;
mod trial;

use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde::{Deserialize, Serialize};

use crate::{
    app_state::AppState, fault::Fault, loading::loaded, login::sign_out, preferences::Preference, shell::PageHeader,
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    email: String,
    is_admin: bool,
    language: Option<String>,
    theme: Option<String>,
}

#[component]
pub fn SettingsPage() -> impl IntoView {
    view! {
        <PageHeader title=text!(nav.settings) />
        <div class="page">
            {loaded(|| (), |()| load_settings(), |settings| view! { <Sections settings=settings.get() /> }.into_any())}
            {model::section()}
            {search::section()}
            {plans::section()}
            {instructions::section()}
            {connections::section()}
        </div>
    }
}

#[component]
fn Sections(settings: Settings) -> impl IntoView {
    let app @ AppState { live, drafts, .. } = AppState::get();
    let leave = move |_| {
        spawn_local(async move {
            drafts.flush().await;
            match sign_out().await {
                Ok(()) => _ = window().location().set_href("/login"),
                Err(fault) => live.report(&fault),
            }
        });
    };
    view! {
        <section class="setting">
            <h2>{text!(settings.browser)}</h2>
            {choice(app, Preference::Language, settings.language)}
            {choice(app, Preference::Theme, settings.theme)}
        </section>
        <section class="setting">
            <h2>{text!(settings.account)}</h2>
            <p>{settings.email} {settings.is_admin.then(|| view! { <span class="badge">{text!(settings.admin)}</span> })}</p>
            <button class="button" on:click=leave>{text!(settings.sign_out)}</button>
        </section>
    }
}

fn choice(app: AppState, preference: Preference, chosen: Option<String>) -> impl IntoView {
    let chosen = chosen.unwrap_or_default();
    let options = preference
        .choices()
        .into_iter()
        .map(|(value, name)| view! { <option value=value selected=chosen == value>{name}</option> });
    let choose = move |event| {
        let picked = event_target_value(&event);
        _ = preference
            .choices()
            .into_iter()
            .find(|(value, _)| *value == picked)
            .map(|(value, _)| preference.choose(app, value));
    };
    view! { <label><span>{preference.label()}</span> <select class="field" on:change=choose>{options.collect_view()}</select></label> }
}

#[server(input = Json)]
async fn load_settings() -> Result<Settings, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let account = store.account(&actor).await?;
    let (language, theme) = (Preference::Language.chosen(), Preference::Theme.chosen());
    Ok(Settings { email: account.email, is_admin: account.is_admin, language, theme })
}
