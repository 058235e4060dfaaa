//! Foreign key checks, which a bulk write can do without.

use sqlx::{PgConnection, Result, query};

/// Switches foreign key checks and triggers on or off, if the database role is a superuser, as on a private cluster.
/// Checking a row takes longer than storing it, and a bulk write refers only to rows that it made or has locked.
pub async fn check_references(db: &mut PgConnection, checked: bool) -> Result<()> {
    query!(
        "select from set_config(
             case when current_setting('is_superuser') = 'on' then 'session_replication_role' else 'sidelong.unused' end,
             $1, true
         )",
        if checked { "origin" } else { "replica" },
    )
    .execute(db)
    .await
    .map(drop)
}
