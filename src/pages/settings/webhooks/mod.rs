//! The addresses that are told of changes in this workspace.

mod deliveries;
mod form;

use domain::{Webhook, WebhookId};
use leptos::{prelude::*, server_fn::codec::Json};

use self::form::event_name;
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::board_name, session},
    ui::{Each, Icon},
    widgets::{app_state::AppState, loading::loaded},
};

pub fn section() -> AnyView {
    view! {
        <section class="setting" id="webhooks">
            <h2>{text!(webhook.title)}</h2>
            <small>{text!(webhook.hint)}</small>
            {loaded(|| (), |()| load_webhooks(), content)}
        </section>
    }
    .into_any()
}

fn content(webhooks: RwSignal<Vec<Webhook>>) -> AnyView {
    let app = AppState::get();
    let key = |webhook: &Webhook| (webhook.id, webhook.waiting, webhook.problem.clone());
    view! {
        <ul class="connections" aria-label=text!(webhook.title)>
            <Each each=move || webhooks.get() key=key children=move |webhook| row(app, webhook) />
        </ul>
        <button class="button" disabled=!session::may_write() on:click=move |_| form::open(app)>
            {Icon::Plus.draw()}
            {text!(webhook.new)}
        </button>
    }
    .into_any()
}

fn row(app: AppState, Webhook { id, settings, waiting, problem }: Webhook) -> AnyView {
    let board = move || match settings.board {
        None => text!(webhook.all_notes),
        Some(id) => (app.catalog.read().boards.iter().find(|board| board.link.id == id))
            .map_or_else(|| text!(webhook.board_gone), |board| board_name(&board.link)),
    };
    let events: Vec<_> = settings.events.iter().copied().map(event_name).collect();
    let warning = text!(webhook.confirm, url = &settings.url);
    let remove = move |_| {
        app.overlay
            .confirm(warning.clone(), text!(common.delete), move || drop(app.live.write(move |_| remove_webhook(id))));
    };
    view! {
        <li class="webhook">
            <div>
                <p>
                    <b>{settings.url}</b>
                    {settings.sees_hidden.then(|| view! { <span class="badge">{text!(access.hidden)}</span> })}
                </p>
                <small>{board} {text!(common.colon)} {events.join(", ")}</small>
                {problem
                    .map(|cause| {
                        view! { <small class="failing">{text!(webhook.failing, number = waiting, cause)}</small> }
                    })}
            </div>
            <button class="button" on:click=move |_| deliveries::open(app, id)>
                {text!(webhook.deliveries)}
            </button>
            <button class="button danger" on:click=remove>
                {text!(common.delete)}
            </button>
        </li>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_webhooks() -> Result<Vec<Webhook>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.webhooks(&actor).await?)
}

#[server(input = Json)]
async fn remove_webhook(id: WebhookId) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.remove_webhook(&actor, id).await?)
}
