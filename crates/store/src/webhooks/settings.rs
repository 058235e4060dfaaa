//! A person's webhooks in a workspace. Each reads as that person, for as long as they are a member.

use domain::{Error, Limited, Problem, Result, Webhook, WebhookDelivery, WebhookId, WebhookSettings, limits};
use sqlx::{query, query_as, query_scalar, types::Json};

use crate::{change::Actor, db::Store};

const DELIVERIES_SHOWN: i64 = 50;

impl Store {
    /// It is told of the changes from now on. The caller has checked its address.
    pub async fn add_webhook(&self, actor: &Actor, settings: &WebhookSettings, secret: &str) -> Result<()> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        Limited::Items.check(self.webhooks(actor).await?.len() + 1, limits::WEBHOOKS)?;
        Limited::Text.check(settings.url.len(), limits::WEBHOOK_URL)?;
        if settings.events.is_empty() {
            return Err(Problem::Empty.into());
        }
        let boards = self.uncounted_boards(actor).await?;
        if settings.board.is_some_and(|id| boards.iter().all(|board| board.link.id != id)) {
            return Err(Error::NotFound);
        }
        query!(
            "insert into webhooks (id, workspace_id, user_id, settings, secret, last_change)
             select $1, $2, $3, $4, $5, last_number from change_counters where workspace_id = $2",
            WebhookId::random() as _,
            actor.workspace.as_str(),
            actor.user.as_str(),
            Json(settings) as _,
            secret,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn webhooks(&self, actor: &Actor) -> Result<Vec<Webhook>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select id as "id: WebhookId", settings as "settings: Json<WebhookSettings>",
                   (select count(*) from webhook_deliveries where webhook_id = w.id and is_waiting) as "waiting!",
                   (select problem from webhook_deliveries where webhook_id = w.id and is_waiting order by id limit 1)
               from webhooks w where workspace_id = $1 and user_id = $2 order by created_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        let rows = rows.fetch_all(&self.pool).await?.into_iter();
        Ok(rows
            .map(|row| Webhook { id: row.id, settings: row.settings.0, waiting: row.waiting, problem: row.problem })
            .collect())
    }

    pub async fn remove_webhook(&self, actor: &Actor, id: WebhookId) -> Result<()> {
        self.must_own_webhook(actor, id).await?;
        query!("delete from webhooks where id = $1", id.as_str()).execute(&self.pool).await?;
        Ok(())
    }

    /// The latest first. The one that holds up the rest is always among them.
    pub async fn webhook_deliveries(&self, actor: &Actor, id: WebhookId) -> Result<Vec<WebhookDelivery>> {
        self.must_own_webhook(actor, id).await?;
        let deliveries = query_as!(
            WebhookDelivery,
            r#"select id, payload::json->>'type' as "event!", payload::json#>>'{data,note,title}' as title,
                   created_at, is_waiting, attempts, problem
               from webhook_deliveries where id in (
                   (select id from webhook_deliveries where webhook_id = $1 order by id desc limit $2)
                   union select min(id) from webhook_deliveries where webhook_id = $1 and is_waiting
               ) order by id desc"#,
            id.as_str(),
            DELIVERIES_SHOWN,
        );
        Ok(deliveries.fetch_all(&self.pool).await?)
    }

    pub async fn test_webhook(&self, actor: &Actor, id: WebhookId, payload: &str) -> Result<()> {
        self.must_own_webhook(actor, id).await?;
        query!(
            "with due as (update webhooks set retry_at = now() where id = $1)
             insert into webhook_deliveries (webhook_id, message_id, payload) values ($1, 'msg_' || gen_random_uuid(), $2)",
            id.as_str(),
            payload,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Queues a past delivery again. Either way, what waits is tried at once.
    pub async fn redeliver(&self, actor: &Actor, id: WebhookId, delivery: i64) -> Result<()> {
        self.must_own_webhook(actor, id).await?;
        query!(
            "with due as (update webhooks set retry_at = now() where id = $1)
             insert into webhook_deliveries (webhook_id, message_id, payload)
             select $1, message_id, payload from webhook_deliveries where webhook_id = $1 and id = $2 and not is_waiting",
            id.as_str(),
            delivery,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    async fn must_own_webhook(&self, actor: &Actor, id: WebhookId) -> Result<()> {
        actor.must_be_person()?;
        let own =
            query_scalar!("select id from webhooks where id = $1 and user_id = $2", id.as_str(), actor.user.as_str());
        own.fetch_optional(&self.pool).await?.map(drop).ok_or(Error::NotFound)
    }
}
