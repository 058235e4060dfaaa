//! Tells Sidelong's tables and functions from those of other programs in the same database.
//!
//! Each of ours has a comment in PostgreSQL's catalogue that begins with "Sidelong:". A test checks that none lacks it.

use sqlx::{AssertSqlSafe, PgConnection, Result, query_as, query_scalar, raw_sql};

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

/// Drops the tables, the functions and the record of migrations.
pub async fn drop_all(db: &mut PgConnection) -> Result<()> {
    let statements: Vec<String> = query_scalar(
        "select format('drop function if exists %s cascade', oid::regprocedure) from pg_proc where pg_function_is_visible(oid)
           and (starts_with(obj_description(oid, 'pg_proc'), 'Sidelong:') or proname = any($1::text[]))
         union all
         select format('drop table %s cascade', oid::regclass) from pg_class where relkind = 'r' and pg_table_is_visible(oid)
           and (starts_with(obj_description(oid, 'pg_class'), 'Sidelong:') or relname = any($1::text[] || '{_sqlx_migrations}'))",
    )
    .bind(uncommented(db).await?)
    .fetch_all(&mut *db)
    .await?;
    raw_sql(AssertSqlSafe(statements.join("; "))).execute(db).await.map(drop)
}

async fn uncommented(db: &mut PgConnection) -> Result<Vec<&'static str>> {
    // Before the first migration, a table called `users` is another program's.
    let has_ours = database::version(db).await? > 0;
    Ok(UNCOMMENTED.split_whitespace().filter(|_| has_ours).collect())
}
