//! The work that `serve` does by itself: reminders, digests, typing, mail, push messages and webhooks.
//! Each has a loop of its own, so that a dead mail server holds up only mail.

use std::time::Duration;

use api::Api;
use chrono::Utc;
use delivery::{Pushed, Pusher};
use domain::Result;
use store::Delivery;

use super::messages::compose;

const LOOK_EVERY: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(3_600);
/// So that one slow push service does not hold up the others.
const PUSHES_AT_ONCE: usize = 4;

/// `site` is the server's address, for the links in messages.
pub async fn run(api: Api, pusher: Pusher, site: String) {
    let store = &api.store;
    let send = async |is_mail| {
        let Some(delivery) = store.claim_delivery(is_mail).await? else { return Ok(false) };
        let problem = send(&api, &pusher, &site, &delivery).await.err().map(|error| format!("{error:#}"));
        problem.iter().for_each(|problem| tracing::warn!(is_mail, "a notification was not sent: {problem}"));
        store.finish_delivery(&delivery, problem.as_deref()).await.map(|()| true)
    };
    let pushes = || futures::future::try_join_all((0..PUSHES_AT_ONCE).map(|_| send(false)));
    tokio::join!(
        repeat(|| store.fire_reminders(Utc::now())),
        repeat(|| store.queue_digest(Utc::now())),
        repeat(|| async { store.fold_rested_typing().await.map(|()| false) }),
        async {
            loop {
                _ = store.drop_unused_texts().await;
                _ = store.expire_webhook_deliveries().await;
                tokio::time::sleep(TIDY_EVERY).await;
            }
        },
        api::webhooks::run(&api, &site),
        repeat(|| send(true)),
        repeat(|| async { Ok(send(false).await? && pushes().await?.contains(&true)) }),
    );
}

/// A step says whether there may be more to do. The database has logged why one failed.
async fn repeat<F: Future<Output = Result<bool>>>(step: impl Fn() -> F) {
    loop {
        if step().await != Ok(true) {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

async fn send(api: &Api, pusher: &Pusher, site: &str, delivery: &Delivery) -> anyhow::Result<()> {
    if delivery.target.is_none() && api.hosting.mailer.is_none() {
        return Ok(());
    }
    let Some((to, message)) = compose(&api.store, delivery).await? else { return Ok(()) };
    match (&delivery.target, &api.hosting.mailer) {
        (Some(target), _) if pusher.send(target, site, &message).await? == Pushed::Gone => {
            Ok(api.store.forget_push(&target.endpoint).await?)
        }
        (None, Some(mailer)) => mailer.send(&to, site, &message).await,
        _ => Ok(()),
    }
}
