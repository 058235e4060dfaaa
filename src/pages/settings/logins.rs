//! The browsers in which this account is signed in.

use domain::Device;
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::{
    account::{AccountChange, forget_device},
    data::Settings,
};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::error::AppError,
    ui::{Each, Today},
    widgets::app_state::AppState,
};

#[server(endpoint = "public/sign_out", input = Json)]
pub async fn sign_out() -> Result<(), AppError> {
    Ok(request::end_login().await?)
}

pub fn section(data: RwSignal<Settings>) -> AnyView {
    let app = AppState::get();
    view! {
        <section class="setting">
            <h2>{text!(account.logins)}</h2>
            <ul class="rows" aria-label=text!(account.logins)>
                <Each
                    each=move || data.read().devices.clone()
                    key=Clone::clone
                    children=move |device| row(app, device)
                />
            </ul>
            <button
                class="button danger"
                hidden=move || data.read().devices.len() < 3
                on:click=move |_| AccountChange::EndLogins(None).make(app)
            >
                {text!(account.end_others)}
            </button>
        </section>
    }
    .into_any()
}

fn row(app: AppState, Device { id, agent, address, used_at, is_this }: Device) -> AnyView {
    let today = Today::get();
    let facts = move || {
        let when = if is_this {
            text!(account.this_browser)
        } else {
            text!(connections.used, when = today.label_time(used_at))
        };
        if address.is_empty() { when } else { format!("{when} · {address}") }
    };
    let end =
        move |_| if is_this { spawn_local(ask_to_leave(app)) } else { AccountChange::EndLogins(Some(id)).make(app) };
    view! {
        <li>
            <p>
                <b>{if agent.is_empty() { text!(account.unknown_browser) } else { agent }}</b>
                <small>{facts}</small>
            </p>
            <button class="button" class:danger=!is_this on:click=end>
                {if is_this { text!(settings.sign_out) } else { text!(connections.revoke) }}
            </button>
        </li>
    }
    .into_any()
}

/// Signing out clears the device, and with it whatever the server does not have.
async fn ask_to_leave(app: AppState) {
    app.drafts.flush().await;
    app.live.settle().await;
    let queued =
        app.rows.outbox.entries.read_untracked().iter().filter(|entry| !matches!(entry.outcome, Some(Ok(_)))).count();
    match queued + app.drafts.unsaved.read_untracked().iter().filter(|(_, has_trouble)| *has_trouble).count() {
        0 => leave(app).await,
        count => {
            app.overlay.confirm(text!(sync.sign_out, count), text!(settings.sign_out), move || spawn_local(leave(app)))
        }
    }
}

async fn leave(app: AppState) {
    match sign_out().await {
        Ok(()) => forget_device().await,
        Err(error) => app.live.report(&error),
    }
}
