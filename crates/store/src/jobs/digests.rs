//! The morning digest of the cards that are due.

use chrono::{DateTime, NaiveTime, Utc};
use domain::{Clock, Notification, Result, Role, Tz, UserId, WorkspaceId, due_among, limits, parse_zone, text};
use serde_json::json;
use sqlx::query;

use crate::{
    change::{Actor, Surface},
    db::Store,
};

const SENT_AT: NaiveTime = NaiveTime::from_hms_opt(8, 0, 0).expect("it is a time");
const LISTED: usize = 20;

/// When the digest after now is due.
pub(super) fn next(clock: Clock) -> DateTime<Utc> {
    let mornings = clock.today().iter_days().map(|day| clock.instant(day.and_time(SENT_AT)));
    mornings.take(3).find(|morning| *morning > clock.now).unwrap_or(clock.now)
}

impl Store {
    /// Queues one person's digest, unless nothing of theirs is due. Returns whether anybody's turn had come.
    pub async fn queue_digest(&self, now: DateTime<Utc>) -> Result<bool> {
        let due = query!(
            r#"select id as "user: UserId", time_zone, digest_at,
                      array(select workspace_id from members where user_id = id) as "workspaces!: Vec<WorkspaceId>"
               from users where digest_at <= $1 order by digest_at limit 1"#,
            now,
        );
        let Some(due) = due.fetch_optional(&self.pool).await? else { return Ok(false) };
        let (clock, mut lists) =
            (Clock { now, zone: parse_zone(&due.time_zone).unwrap_or(Tz::UTC) }, [(Vec::new(), 0), (Vec::new(), 0)]);
        for workspace in due.workspaces {
            let actor = Actor::new(due.user, workspace, Role::Viewer, Surface::App);
            let cards =
                self.summaries(&actor, &self.cards_due_by(&actor, clock.today(), limits::AGENDA).await?).await?;
            for card in cards.iter().filter(|card| card.concerns(due.user)) {
                let (titles, total) =
                    &mut lists[usize::from(due_among(&card.properties).and_then(|it| it.day()) == Some(clock.today()))];
                titles.extend((*total < LISTED).then(|| text::shorten(&card.title, 100)));
                *total += 1;
            }
        }
        let [overdue, today] = lists;
        let digest = (overdue.1 + today.1 > 0).then(|| json!(Notification::Digest { overdue, today }));
        // Of two processes that got this far, only one still finds the time that it read.
        query!(
            "with claimed as (update users set digest_at = $3 where id = $1 and digest_at = $2 returning id)
             select from claimed, queue_deliveries(id, null, $4) where $4::jsonb is not null",
            due.user.as_str(),
            due.digest_at,
            next(clock),
            digest,
        )
        .execute(&self.pool)
        .await?;
        Ok(true)
    }
}
