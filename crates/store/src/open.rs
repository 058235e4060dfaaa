//! Opens the store: migrates the database, then sets up the pool.

use domain::{NoteId, Result, body, text};
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions, query, query_scalar};

use crate::{
    db::{
        Database, OpenError, Store,
        database::{MIGRATIONS, connect_options},
    },
    rows::links,
};

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::open_with(connect_options(url)?).await
    }

    pub async fn open_with(options: PgConnectOptions) -> Result<Self, OpenError> {
        let mut database = Database::connect(&options).await?;
        MIGRATIONS.run(&mut database.0).await?;
        backfill_derived_columns(&mut database.0).await?;
        database.0.close().await?;
        Ok(Self::with_pool(options))
    }
}

/// Fills in what a migration left for the application to derive. Each note is locked meanwhile, as other processes may
/// already be serving.
async fn backfill_derived_columns(db: &mut PgConnection) -> sqlx::Result<()> {
    let waiting = query_scalar!(r#"select id as "id: NoteId" from notes where folded_title is null"#);
    for batch in waiting.fetch_all(&mut *db).await?.chunks(100) {
        let mut transaction = sqlx::Connection::begin(&mut *db).await?;
        let notes = query!(
            r#"select id as "id: NoteId", title, body from notes where id = any($1) and folded_title is null
               for no key update skip locked"#,
            batch as _,
        );
        for note in notes.fetch_all(&mut *transaction).await? {
            let checklist = body::checklist(&note.body);
            query!(
                "update notes set folded_title = $2, checked_items = $3, check_items = $4 where id = $1",
                note.id.as_str(),
                text::fold(&note.title),
                checklist.done,
                checklist.total,
            )
            .execute(&mut *transaction)
            .await?;
            links::store(&mut transaction, note.id, &note.body, true).await?;
        }
        transaction.commit().await?;
    }
    Ok(())
}
