//! Folds typing that no browser has saved, and drops the Yjs documents that nobody uses.

use domain::{NoteId, Result};
use sqlx::{query, query_scalar};

use crate::db::Store;

const REST_SECONDS: f64 = 2.0;
const LONGEST_UNFOLDED_SECONDS: f64 = 10.0;
/// A tab that returns later than this merges its text in the slower way.
const KEPT_DAYS: i32 = 3;

impl Store {
    pub async fn fold_rested_typing(&self) -> Result<()> {
        let rested = query_scalar!(
            r#"select note_id as "note: NoteId" from live_texts
               where typed_since is not null
                 and (used_at < now() - make_interval(secs => $1) or typed_since < now() - make_interval(secs => $2))"#,
            REST_SECONDS,
            LONGEST_UNFOLDED_SECONDS,
        );
        for note in rested.fetch_all(&self.pool).await? {
            // One that fails has been logged, and must not hold up the others.
            _ = self.fold_as_author(note).await;
        }
        Ok(())
    }

    pub async fn drop_unused_texts(&self) -> Result<()> {
        query!(
            "delete from live_texts where typed_since is null and used_at < now() - make_interval(days => $1)",
            KEPT_DAYS
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
