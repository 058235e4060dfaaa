//! Turns the change log into events, and sends them. Each webhook has a task of its own, so a dead one holds up no other.

mod events;

use std::time::Duration;

use delivery::webhook::{self, Receiver};
use domain::{Problem, Result, WebhookId, WebhookSettings};
use ipnet::IpNet;
use store::{Actor, ClaimedWebhook, Store, WEBHOOK_LEASE_SECONDS};
use tokio::{sync::OnceCell, task::JoinSet, time::sleep};

use crate::Api;

const LOOK_EVERY: Duration = Duration::from_millis(500);
const AT_ONCE: usize = 256;
/// Then new changes are read, and the receiver's address is checked again.
const SENT_AT_A_TIME: usize = 500;

/// Returns its secret.
pub async fn add(store: &Store, actor: &Actor, settings: WebhookSettings, allowed: &[IpNet]) -> Result<String> {
    let url = webhook::checked_url(&settings.url, allowed).await.ok_or(Problem::BadWebhookUrl)?;
    let secret = webhook::new_secret();
    store.add_webhook(actor, &WebhookSettings { url, ..settings }, &secret).await.map(|()| secret)
}

pub async fn test(store: &Store, actor: &Actor, id: WebhookId) -> Result<()> {
    store.test_webhook(actor, id, &events::test(actor)).await
}

/// Never returns. The database has logged why a step failed, and the next look tries it again.
pub async fn run(api: &Api, site: &str) {
    let mut tasks = JoinSet::new();
    loop {
        while tasks.try_join_next().is_some() {}
        for webhook in api.store.claim_webhooks(AT_ONCE - tasks.len()).await.unwrap_or_default() {
            tasks.spawn(work_under_lease(api.clone(), webhook, site.to_owned()));
        }
        sleep(LOOK_EVERY).await;
    }
}

async fn work_under_lease(api: Api, mut webhook: ClaimedWebhook, site: String) {
    let (store, id) = (&api.store, webhook.id);
    let renew = async {
        loop {
            sleep(Duration::from_secs_f64(WEBHOOK_LEASE_SECONDS / 4.0)).await;
            _ = store.lease_webhook(id, WEBHOOK_LEASE_SECONDS).await;
        }
    };
    let work = async {
        while events::queue_some(store, &mut webhook, &site).await? {}
        send_waiting(&api, &webhook).await
    };
    tokio::select! { _ = work => {}, () = renew => {} }
    _ = store.lease_webhook(id, 0.0).await;
}

async fn send_waiting(api: &Api, webhook: &ClaimedWebhook) -> Result<()> {
    let receiver = OnceCell::new();
    for _ in 0..SENT_AT_A_TIME {
        let Some(delivery) = api.store.next_delivery(webhook.id).await? else { break };
        if delivery.is_hidden && !webhook.settings.sees_hidden {
            api.store.withhold_delivery(&delivery).await?;
            continue;
        }
        let connect = || Receiver::new(&webhook.settings.url, &webhook.secret, &api.hosting.webhooks_allowed);
        let sent =
            async { receiver.get_or_try_init(connect).await?.send(&delivery.message_id, &delivery.payload).await };
        let problem = sent.await.err().map(|error| error.to_string());
        api.store.record_attempt(&delivery, problem.as_deref()).await?;
    }
    Ok(())
}
