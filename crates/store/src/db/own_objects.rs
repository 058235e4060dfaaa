//! Tells Sidelong's tables and functions from those of other programs in the same database.
//!
//! Each of ours has a comment in PostgreSQL's catalogue that begins with "Sidelong:". A test checks that none lacks it.

use sqlx::{AssertSqlSafe, Connection, Error, PgConnection, Result, query_as, raw_sql};

use super::database;

/// The tables and functions up to schema 16, which had no comments. This list never changes.
const UNCOMMENTED: &str = "
    admissions attachments attempts call_counts change_counters change_entries changes collapsed_columns columns
    comments connection_secrets connection_workspaces connections conversations detached_files embedding_models
    embedding_queue file_chunks files identities invitations login_attempts logins members model note_links note_tags
    note_vectors note_versions notes notices oauth_clients password_resets plans prompt_parts properties
    property_values screens search_by_meaning setup_codes shares tags turn_decisions turn_records turns uploads usage
    users vector_sets views workspaces changed_texts copy_tags_to_notes last_row log_board log_name take_counter
    telling_entries visible_notes visible_tags";

/// The name and columns of each table, less the unlogged ones, which are worth nothing after a restart.
pub async fn durable_tables(db: &mut PgConnection) -> Result<Vec<(String, Vec<String>)>> {
    query_as(
        "select relname::text, array(
             select attname::text from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum
         )
         from pg_class c where relkind = 'r' and relpersistence = 'p' and pg_table_is_visible(oid)
           and (starts_with(obj_description(oid, 'pg_class'), 'Sidelong:') or relname = any($1::text[]))
         order by relname collate \"C\"",
    )
    .bind(uncommented(db).await?)
    .fetch_all(db)
    .await
}

/// Drops the tables, the functions and the record of migrations. Call it in a transaction.
pub async fn drop_all(db: &mut PgConnection) -> Result<()> {
    let (functions, tables): (Vec<String>, Vec<String>) = query_as(
        "select array(
             select oid::regprocedure::text from pg_proc where pg_function_is_visible(oid)
               and (starts_with(obj_description(oid, 'pg_proc'), 'Sidelong:') or proname = any($1::text[]))
         ), array(
             select oid::regclass::text from pg_class where relkind = 'r' and pg_table_is_visible(oid)
               and (starts_with(obj_description(oid, 'pg_class'), 'Sidelong:') or relname = any($1::text[] || '{_sqlx_migrations}'))
         )",
    )
    .bind(uncommented(db).await?)
    .fetch_one(&mut *db)
    .await?;
    while !tables.is_empty() && !try_to_lock(db, &tables).await? {}
    let functions = functions.iter().map(|name| format!("drop function if exists {name} cascade;"));
    let statements: String = functions.chain(tables.iter().map(|name| format!("drop table {name} cascade;"))).collect();
    raw_sql(AssertSqlSafe(statements)).execute(db).await.map(drop)
}

/// All or none. A running server takes its locks in any order, so waiting for one while holding others would deadlock.
async fn try_to_lock(db: &mut PgConnection, tables: &[String]) -> Result<bool> {
    const LOCK_NOT_AVAILABLE: &str = "55P03";
    const DEADLOCK: &str = "40P01";

    let mut savepoint = db.begin().await?;
    let lock =
        format!("set local lock_timeout = '100ms'; lock {}; set local lock_timeout = default", tables.join(", "));
    match raw_sql(AssertSqlSafe(lock)).execute(&mut *savepoint).await {
        Ok(_) => savepoint.commit().await.map(|()| true),
        Err(Error::Database(error)) if matches!(error.code().as_deref(), Some(LOCK_NOT_AVAILABLE | DEADLOCK)) => {
            savepoint.rollback().await.map(|()| false)
        }
        Err(error) => Err(error),
    }
}

async fn uncommented(db: &mut PgConnection) -> Result<Vec<&'static str>> {
    // Before the first migration, a table called `users` is another program's.
    let has_ours = database::version(db).await? > 0;
    Ok(UNCOMMENTED.split_whitespace().filter(|_| has_ours).collect())
}
