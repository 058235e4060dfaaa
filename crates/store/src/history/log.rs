//! Reads the change log.

use chrono::{DateTime, Utc};
use domain::{RequestKey, Result, TurnId, UserId};
use sqlx::{query, types::Json};

use crate::{
    change::{Actor, StoredEntry},
    db::Store,
};

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedChange {
    pub number: i64,
    pub action: String,
    pub user: Option<UserId>,
    pub surface: String,
    pub turn: Option<TurnId>,
    pub made_at: DateTime<Utc>,
    pub entries: Vec<StoredEntry>,
}

impl Store {
    /// Which of these changes have been undone.
    pub async fn undone(&self, actor: &Actor, numbers: &[i64]) -> Result<Vec<i64>> {
        let undone = sqlx::query_scalar!(
            "select number from changes where workspace_id = $1 and number = any($3) and undone
               and exists (select from members where workspace_id = $1 and user_id = $2)",
            actor.workspace.as_str(),
            actor.user.as_str(),
            numbers,
        );
        Ok(undone.fetch_all(&self.pool).await?)
    }

    /// The number of the change that was made with the actor's idempotency key, if one was.
    pub async fn change_under_key(&self, actor: &Actor) -> Result<Option<i64>> {
        let number = sqlx::query_scalar!(
            "select number from changes where workspace_id = $1 and user_id = $2 and request_key = $3",
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.request_key as _,
        );
        Ok(number.fetch_optional(&self.pool).await?)
    }

    /// For an undo or a redo, the earliest change that it goes back to. Any other change is its own original.
    pub async fn original_of(&self, actor: &Actor, number: i64) -> Result<i64> {
        let original = sqlx::query_scalar!(
            "with recursive earlier (number) as (
                 select $3::bigint
                 union
                 select unnest(array(
                     select number from changes where workspace_id = $1 and undone_by = earlier.number
                     -- A change that was only partly undone is named by its leftovers.
                     union all select (result->0->>'change')::bigint from changes
                     where workspace_id = $1 and number = earlier.number and action = 'undo' and result <> '[]'
                 )) from earlier
             )
             select min(number) from earlier where exists (select from members where workspace_id = $1 and user_id = $2)",
            actor.workspace.as_str(),
            actor.user.as_str(),
            number,
        );
        Ok(original.fetch_one(&self.pool).await?.unwrap_or(number))
    }

    /// The changes that the actor made with these idempotency keys. A run of typing counts once, as its last save.
    pub async fn changes_under_keys(&self, actor: &Actor, keys: &[RequestKey]) -> Result<Vec<i64>> {
        let numbers = sqlx::query_scalar!(
            "select number from changes
             where workspace_id = $1 and user_id = $2 and request_key = any($3) and not superseded order by number",
            actor.workspace.as_str(),
            actor.user.as_str(),
            keys as _,
        );
        Ok(numbers.fetch_all(&self.pool).await?)
    }

    /// The changes that follow the one numbered `after`, in order and with none missing.
    pub async fn changes_after(&self, actor: &Actor, after: i64, limit: i64) -> Result<Vec<LoggedChange>> {
        let rows = query!(
            r#"select number, action, user_id as "user: UserId", surface, turn_id as "turn: TurnId", made_at, (
                   select coalesce(jsonb_agg(e order by ordinal), '[]') from change_entries e
                   where e.workspace_id = c.workspace_id and e.number = c.number
               ) as "entries!: Json<Vec<StoredEntry>>"
               from changes c
               where workspace_id = $1 and number > $3
                 and exists (select from members where workspace_id = $1 and user_id = $2)
               order by number limit $4"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            after,
            limit,
        )
        .fetch_all(&self.pool)
        .await?;
        let change = rows.into_iter().map(|row| LoggedChange {
            number: row.number,
            action: row.action,
            user: row.user,
            surface: row.surface,
            turn: row.turn,
            made_at: row.made_at,
            entries: row.entries.0,
        });
        Ok(change.collect())
    }
}
