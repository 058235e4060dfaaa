//! The queue of mail and push messages.

use domain::{MailBacklog, Notification, PushTarget, Result, UserId};
use sqlx::{query, types::Json};

use crate::{change::Actor, db::Store};

/// For this long, a delivery that a process has claimed is left to it.
pub const LEASE_SECONDS: u64 = 60;
const DAYS_TRIED: i32 = 7;
const LONGEST_PAUSE_SECONDS: f64 = 600.0;

pub struct Delivery {
    id: i64,
    pub notification: Notification,
    pub user: UserId,
    pub email: String,
    pub language: String,
    /// Without one it is mail.
    pub target: Option<PushTarget>,
}

impl Store {
    pub async fn claim_delivery(&self, is_mail: bool) -> Result<Option<Delivery>> {
        let row = query!(
            r#"with claimed as (
                   update deliveries set run_at = now() + make_interval(secs => $2), attempts = attempts + 1 where id = (
                       select id from deliveries where (endpoint is null) = $1 and run_at <= now() order by run_at limit 1 for update skip locked
                   ) returning *
               )
               select d.id, u.id as "user: UserId", notification as "notification: Json<Notification>", email, coalesce(language, browser_language) as "language!",
                      (select to_jsonb(s) from push_subscriptions s where endpoint = d.endpoint) as "target: Json<PushTarget>"
               from claimed d join users u on u.id = user_id"#,
            is_mail,
            LEASE_SECONDS as f64,
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|it| Delivery {
            id: it.id,
            notification: it.notification.0,
            user: it.user,
            email: it.email,
            language: it.language,
            target: it.target.map(|target| target.0),
        }))
    }

    /// With a problem it is tried again after a pause that doubles, for a week.
    pub async fn finish_delivery(&self, delivery: &Delivery, problem: Option<&str>) -> Result<()> {
        query!(
            "with again as (
                 update deliveries set problem = $2, run_at = now() + make_interval(secs => least(2 ^ least(attempts, 20), $3))
                 where id = $1 and $2::text is not null and created_at > now() - make_interval(days => $4) returning id
             )
             delete from deliveries where id = $1 and not exists (select from again)",
            delivery.id,
            problem,
            LONGEST_PAUSE_SECONDS,
            DAYS_TRIED,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn mail_backlog(&self, admin: &Actor) -> Result<Option<MailBacklog>> {
        self.must_be_admin(admin).await?;
        let row = query!(
            r#"select count(*) as "waiting!", min(created_at) as since,
                      (array_agg(problem order by run_at desc) filter (where problem is not null))[1] as problem
               from deliveries where endpoint is null"#
        );
        let row = row.fetch_one(&self.pool).await?;
        Ok(row.since.zip(row.problem).map(|(since, problem)| MailBacklog { waiting: row.waiting, since, problem }))
    }
}
