//! Where and when a person wants to be notified.

use chrono::Utc;
use domain::{Channels, Clock, Limited, Notification, PushTarget, Result, Tz, limits, parse_zone};
use serde_json::json;
use sqlx::{query, query_scalar};

use super::digests;
use crate::{auth::passwords, change::Actor, db::Store};

const TESTS_AT_ONCE: i32 = 10;

impl Store {
    /// With the person's stored zone.
    pub async fn channels(&self, actor: &Actor) -> Result<(Channels, Tz)> {
        let row = query!("select wants_mail, digest_at, time_zone from users where id = $1", actor.user.as_str());
        let row = row.fetch_one(&self.pool).await?;
        Ok((
            Channels { mail: row.wants_mail, digest: row.digest_at.is_some() },
            parse_zone(&row.time_zone).unwrap_or(Tz::UTC),
        ))
    }

    pub async fn set_channels(&self, actor: &Actor, Channels { mail, digest }: Channels) -> Result<()> {
        actor.must_be_person()?;
        let clock = Clock { now: Utc::now(), zone: self.channels(actor).await?.1 };
        query!(
            "update users set wants_mail = $2, digest_at = $3 where id = $1",
            actor.user.as_str(),
            mail,
            digest.then(|| digests::next(clock))
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The stored zone and language, with a space between.
    pub async fn locale(&self, actor: &Actor) -> Result<String> {
        let locale = query_scalar!(
            r#"select time_zone || ' ' || browser_language as "locale!" from users where id = $1"#,
            actor.user.as_str()
        );
        Ok(locale.fetch_optional(&self.pool).await?.unwrap_or_default())
    }

    /// Stores the zone and the language of the browser that a person is using.
    pub async fn set_locale(&self, actor: &Actor, zone: Tz, language: &str) -> Result<()> {
        actor.must_be_person()?;
        query!(
            "update users set time_zone = $2, browser_language = $3, digest_at = case when digest_at is not null then $4::timestamptz end
             where id = $1 and (time_zone, browser_language) <> ($2, $3)",
            actor.user.as_str(),
            zone.name(),
            language,
            digests::next(Clock { now: Utc::now(), zone }),
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// Gives the login with this token its one push subscription, or none.
    pub async fn set_push(&self, token: &str, target: Option<&PushTarget>) -> Result<()> {
        let parts = target.map(|it| [&it.endpoint, &it.p256dh, &it.auth].map(String::clone)).unwrap_or_default();
        Limited::Text.check(parts.iter().map(String::len).sum(), limits::PUSH_TARGET)?;
        query!(
            "with old as (delete from push_subscriptions where login = $1 and endpoint <> $2)
             insert into push_subscriptions select $2, $1, $3, $4 where $2 <> ''
             on conflict (endpoint) do update set login = $1, p256dh = $3, auth = $4",
            passwords::digest(token),
            parts[0],
            parts[1],
            parts[2],
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn has_push(&self, token: &str) -> Result<bool> {
        let found = query!("select from push_subscriptions where login = $1", passwords::digest(token));
        Ok(found.fetch_optional(&self.pool).await?.is_some())
    }

    /// For a subscription that its push service no longer knows.
    pub async fn forget_push(&self, endpoint: &str) -> Result<()> {
        Ok(query!("delete from push_subscriptions where endpoint = $1", endpoint)
            .execute(&self.pool)
            .await
            .map(drop)?)
    }

    /// The server's secret key for push services, which is `fresh` if it had none.
    pub async fn push_key(&self, fresh: &[u8]) -> Result<Vec<u8>> {
        query!("insert into push_key (secret) values ($1) on conflict do nothing", fresh).execute(&self.pool).await?;
        Ok(query_scalar!("select secret from push_key").fetch_one(&self.pool).await?)
    }

    /// Queues a test for each of the person's channels.
    pub async fn queue_test(&self, actor: &Actor) -> Result<()> {
        actor.must_be_person()?;
        self.count_under(&format!("test notification {}", actor.user), TESTS_AT_ONCE).await?;
        query!("select from queue_deliveries($1, null, $2)", actor.user.as_str(), json!(Notification::Test))
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
