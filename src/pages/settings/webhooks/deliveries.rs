//! What a webhook has been sent lately, and sending it something again.

use std::time::Duration;

use domain::{WebhookDelivery, WebhookId};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::error::AppError,
    ui::{Each, Today},
    widgets::app_state::AppState,
};

/// Deliveries are no changes to the workspace, so nothing announces them.
const LOOK_EVERY: Duration = Duration::from_secs(1);

pub fn open(app: AppState, id: WebhookId) {
    let today = Today::get();
    app.overlay.sheet(text!(webhook.deliveries), move || {
        let deliveries = RwSignal::new(None);
        follow(id, deliveries);
        on_cleanup(move || app.live.refresh());
        let send = move |again| drop(app.live.write(move |_| send_to_webhook(id, again)));
        let key = |delivery: &WebhookDelivery| (delivery.id, delivery.attempts, delivery.is_waiting);
        let is_empty = move || deliveries.read().as_ref().is_some_and(Vec::is_empty);
        view! {
            <div>
                {move || is_empty().then(|| view! { <p>{text!(webhook.no_deliveries)}</p> })}
                <ul class="connections deliveries">
                    <Each
                        each=move || deliveries.get().unwrap_or_default()
                        key=key
                        children=move |delivery| row(today, delivery, send)
                    />
                </ul> <footer>
                    <button class="button primary" data-first on:click=move |_| send(None)>
                        {text!(webhook.test)}
                    </button>
                </footer>
            </div>
        }
        .into_any()
    });
}

/// Until the sheet is closed.
fn follow(id: WebhookId, deliveries: RwSignal<Option<Vec<WebhookDelivery>>>) {
    spawn_local(async move {
        if let Ok(latest) = load_deliveries(id).await {
            deliveries.try_set(Some(latest));
        }
        if !deliveries.is_disposed() {
            set_timeout(move || follow(id, deliveries), LOOK_EVERY);
        }
    });
}

fn row(today: Today, delivery: WebhookDelivery, send: impl Fn(Option<i64>) + 'static) -> AnyView {
    let WebhookDelivery { id, event, title, created_at, is_waiting, attempts, problem } = delivery;
    let state = match (is_waiting, &problem) {
        (true, _) => text!(webhook.waiting),
        (false, None) => text!(webhook.delivered),
        (false, Some(_)) => text!(webhook.given_up),
    };
    view! {
        <li>
            <div>
                <p>
                    <b>{event}</b>
                    <span>{title}</span>
                    <span class="badge" class:overdue=problem.is_some()>
                        {state}
                    </span>
                </p>
                <small>
                    {today.label_time(created_at)}
                    {problem.map(|cause| format!(" · {}", text!(webhook.attempt, number = attempts, cause)))}
                </small>
            </div>
            <button class="button" on:click=move |_| send(Some(id))>
                {if is_waiting { text!(webhook.try_now) } else { text!(webhook.again) }}
            </button>
        </li>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_deliveries(id: WebhookId) -> Result<Vec<WebhookDelivery>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.webhook_deliveries(&actor, id).await?)
}

/// A past delivery, or else a test.
#[server(input = Json)]
async fn send_to_webhook(id: WebhookId, again: Option<i64>) -> Result<(), AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(match again {
        Some(delivery) => store.redeliver(&actor, id, delivery).await,
        None => api::webhooks::test(&store, &actor, id).await,
    }?)
}
