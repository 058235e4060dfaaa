//! The deliveries of webhooks. One process at a time works on a webhook, and sends them oldest first.

use domain::{Result, Role, UserId, WebhookId, WebhookSettings, WorkspaceId};
use sqlx::{query, query_as, types::Json};

use crate::{
    change::{Actor, Surface},
    db::Store,
};

/// Short, so that a killed process holds up little. Its holder renews it.
pub const WEBHOOK_LEASE_SECONDS: f64 = 5.0;
const LONGEST_PAUSE_SECONDS: f64 = 600.0;
const DAYS_TRIED: i32 = 7;
const DAYS_KEPT: i32 = 14;

pub struct ClaimedWebhook {
    pub id: WebhookId,
    pub settings: WebhookSettings,
    pub secret: String,
    /// Who it reads as.
    pub actor: Actor,
    pub last_change: i64,
}

pub struct WaitingDelivery {
    pub id: i64,
    pub message_id: String,
    pub payload: String,
    /// Its note has been hidden from AI since.
    pub is_hidden: bool,
}

impl Store {
    /// Those that have changes to read, or a delivery that is due.
    pub async fn claim_webhooks(&self, most: usize) -> Result<Vec<ClaimedWebhook>> {
        let rows = query!(
            r#"update webhooks set leased_until = now() + make_interval(secs => $2) where id in (
                   select id from webhooks w where leased_until <= now() and (
                       last_change < (select last_number from change_counters where workspace_id = w.workspace_id)
                       or retry_at <= now() and exists (select from webhook_deliveries where webhook_id = w.id and is_waiting)
                   ) order by failures, leased_until limit $1 for no key update skip locked
               ) returning id as "id: WebhookId", workspace_id as "workspace: WorkspaceId", user_id as "user: UserId",
                   settings as "settings: Json<WebhookSettings>", secret, last_change"#,
            most as i64,
            WEBHOOK_LEASE_SECONDS,
        );
        let claimed = rows.fetch_all(&self.pool).await?.into_iter().map(|row| {
            let reader = Actor::new(row.user, row.workspace, Role::Viewer, Surface::Mcp(String::new()));
            let actor = Actor { sees_hidden: row.settings.sees_hidden, ..reader };
            ClaimedWebhook {
                id: row.id,
                settings: row.settings.0,
                secret: row.secret,
                actor,
                last_change: row.last_change,
            }
        });
        Ok(claimed.collect())
    }

    /// Zero gives it up.
    pub async fn lease_webhook(&self, id: WebhookId, seconds: f64) -> Result<()> {
        query!(
            "update webhooks set leased_until = now() + make_interval(secs => $2) where id = $1",
            id.as_str(),
            seconds
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Queues the events of the changes up to `through`, unless another process has just done so.
    pub async fn queue_events(&self, webhook: &mut ClaimedWebhook, through: i64, payloads: &[String]) -> Result<()> {
        query!(
            "with advanced as (update webhooks set last_change = $3 where id = $1 and last_change = $2 returning id)
             insert into webhook_deliveries (webhook_id, message_id, payload)
             select id, 'msg_' || gen_random_uuid(), payload from advanced, unnest($4::text[]) with ordinality as it (payload, n) order by n",
            webhook.id.as_str(),
            webhook.last_change,
            through,
            payloads,
        )
        .execute(&self.pool)
        .await?;
        webhook.last_change = through;
        Ok(())
    }

    /// The oldest that waits, unless it is too soon after a failure.
    pub async fn next_delivery(&self, id: WebhookId) -> Result<Option<WaitingDelivery>> {
        let delivery = query_as!(
            WaitingDelivery,
            r#"select id, message_id, payload,
                 exists (select from notes where id = payload::json#>>'{data,note,id}' and out_of_sight) as "is_hidden!"
             from webhook_deliveries
             where webhook_id = $1 and is_waiting and (select retry_at <= now() from webhooks where id = $1) order by id limit 1"#,
            id.as_str(),
        );
        Ok(delivery.fetch_optional(&self.pool).await?)
    }

    pub async fn withhold_delivery(&self, delivery: &WaitingDelivery) -> Result<()> {
        query!(
            "update webhook_deliveries set is_waiting = false, attempts = attempts + 1, problem = 'its note is now hidden from AI'
             where id = $1",
            delivery.id
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// After a problem the webhook pauses, each time twice as long.
    pub async fn record_attempt(&self, delivery: &WaitingDelivery, problem: Option<&str>) -> Result<()> {
        query!(
            "with tried as (
                 update webhook_deliveries set attempts = attempts + 1, problem = $2, is_waiting = $2::text is not null
                 where id = $1 and is_waiting returning webhook_id, is_waiting
             )
             update webhooks set failures = case when is_waiting then failures + 1 else 0 end,
                 retry_at = now() + make_interval(secs => case when is_waiting then least(2 ^ least(failures, 20), $3) else 0 end)
             from tried where id = webhook_id and (is_waiting or failures > 0)",
            delivery.id,
            problem,
            LONGEST_PAUSE_SECONDS,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Gives up on what a failing receiver has not taken for a week, and forgets old deliveries.
    pub async fn expire_webhook_deliveries(&self) -> Result<()> {
        query!(
            "with forgotten as (delete from webhook_deliveries where not is_waiting and created_at < now() - make_interval(days => $2))
             update webhook_deliveries d set is_waiting = false, problem = coalesce(problem, 'an earlier delivery kept failing')
             from webhooks w where w.id = webhook_id and failures > 0 and is_waiting and d.created_at < now() - make_interval(days => $1)",
            DAYS_TRIED,
            DAYS_KEPT,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
