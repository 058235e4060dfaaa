use std::{fs, path::Path};

use sidelong_transfer::backup::{self, Backup};
use sqlx::{AssertSqlSafe, PgPool, query_scalar, raw_sql};
use store::{
    Database, Store, Visitor,
    testing::{Fixture, PASSWORD},
};

use crate::seeded;

async fn connect(pool: &PgPool) -> Database {
    Database::connect(&pool.connect_options()).await.unwrap()
}

/// Of every table that PostgreSQL itself lists.
async fn rows(pool: &PgPool) -> Vec<(String, Option<String>)> {
    let tables = "select relname::text from pg_class where relkind = 'r' and relpersistence = 'p'
        and relnamespace = 'public'::regnamespace and relname <> '_sqlx_migrations' order by 1";
    let mut rows = Vec::new();
    for table in query_scalar::<_, String>(tables).fetch_all(pool).await.unwrap() {
        let all = format!("select string_agg(t::text, E'\\n' order by t::text) from {table} t");
        rows.push((table, query_scalar(AssertSqlSafe(all)).persistent(false).fetch_one(pool).await.unwrap()));
    }
    rows
}

async fn restore(path: &Path, pool: &PgPool) -> anyhow::Result<()> {
    Backup::open(path)?.restore(&mut connect(pool).await).await
}

pub async fn comes_back(from: &PgPool, to: &PgPool) {
    let (file, before) = (tempfile::NamedTempFile::new().unwrap(), rows(from).await);
    backup::write(&mut connect(from).await, file.path()).await.unwrap();
    raw_sql("delete from workspaces; update users set name = 'Changed'").execute(from).await.unwrap();
    restore(file.path(), to).await.unwrap();
    assert_eq!(rows(to).await, before);
}

#[sqlx::test(migrations = false)]
async fn a_backup_brings_back_every_row_and_leaves_other_tables_alone(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let sign_in = async || it.store.sign_in("owner@example.com", PASSWORD, &Visitor::default()).await.unwrap();
    raw_sql("create table foreign_to_us as select 1").execute(&it.pool).await.unwrap();
    sign_in().await;
    for seed in 0..2 {
        seeded::fill(&it.store, &it.store.add_account(&format!("{seed}@example.com"), PASSWORD).await.unwrap(), seed)
            .await;
        comes_back(&it.pool, &it.pool).await;
    }
    sign_in().await;
    let ids: Vec<i64> = query_scalar("select id from logins order by id").fetch_all(&it.pool).await.unwrap();
    assert_eq!(ids, [1, 2]);
    it.note("Writing goes on", "", &["new"]).await;
}

#[sqlx::test(migrations = false)]
async fn a_backup_made_among_writers_is_of_one_instant(pool: PgPool) {
    let (it, file) = (Fixture::new(pool).await, tempfile::NamedTempFile::new().unwrap());
    let (mut database, writing) = (connect(&it.pool).await, async {
        for _ in 0..100 {
            it.note("Busy", "", &["busy"]).await;
        }
    });
    tokio::join!(backup::write(&mut database, file.path()), writing).0.unwrap();
    restore(file.path(), &it.pool).await.unwrap();
    let counts = "select array[(select count(*) from notes where title = 'Busy'), (select last_number - 1 from change_counters)]";
    let counts: Vec<i64> = query_scalar(counts).fetch_one(&it.pool).await.unwrap();
    assert_eq!(counts[0], counts[1]);
}

#[sqlx::test(migrations = false)]
async fn a_restore_does_not_deadlock_with_a_transaction_that_is_under_way(pool: PgPool) {
    let (it, file) = (Fixture::new(pool).await, tempfile::NamedTempFile::new().unwrap());
    backup::write(&mut connect(&it.pool).await, file.path()).await.unwrap();
    for (first, second) in [("users", "webhooks"), ("webhooks", "users")] {
        let mut other = it.pool.begin().await.unwrap();
        raw_sql(AssertSqlSafe(format!("select from {first}"))).execute(&mut *other).await.unwrap();
        let go_on = async {
            let is_waited_for = "select exists (select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid)))";
            while !query_scalar::<_, bool>(is_waited_for).fetch_one(&mut *other).await? {}
            raw_sql(AssertSqlSafe(format!("select from {second}"))).execute(&mut *other).await?;
            other.commit().await
        };
        let (restored, read) = tokio::join!(restore(file.path(), &it.pool), go_on);
        restored.unwrap();
        read.unwrap();
    }
}

#[sqlx::test(migrations = false)]
async fn a_backup_of_an_older_schema_is_migrated(pool: PgPool) {
    let file = tempfile::NamedTempFile::new().unwrap();
    sqlx::migrate!("../../migrations").run_to(10, &pool).await.unwrap();
    let account = "insert into users values ('aaaaaaaaaa', 'owner@example.com', 'owner@example.com', '', true)";
    raw_sql(account).execute(&pool).await.unwrap();
    backup::write(&mut connect(&pool).await, file.path()).await.unwrap();
    Store::open_with((*pool.connect_options()).clone()).await.unwrap();
    restore(file.path(), &pool).await.unwrap();
    assert_eq!(connect(&pool).await.version().await.unwrap(), Database::latest_version());
    assert_eq!(query_scalar::<_, String>("select name from users").fetch_one(&pool).await.unwrap(), "owner");
}

#[sqlx::test(migrations = false)]
async fn a_damaged_backup_is_refused_before_anything_changes(pool: PgPool) {
    let (it, file) = (Fixture::new(pool).await, tempfile::NamedTempFile::new().unwrap());
    backup::write(&mut connect(&it.pool).await, file.path()).await.unwrap();
    let (whole, before) = (fs::read(file.path()).unwrap(), rows(&it.pool).await);
    let mut flipped = whole.clone();
    flipped[whole.windows(16).position(|name| name == b"tables/notes.tsv").unwrap() + 80] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &flipped, b"", b"Title\nA"] {
        fs::write(file.path(), bytes).unwrap();
        assert!(restore(file.path(), &it.pool).await.unwrap_err().to_string().contains("damaged"));
    }
    assert_eq!(rows(&it.pool).await, before);
}

#[sqlx::test(migrations = false)]
async fn every_table_and_function_has_the_comment_by_which_backups_find_it(pool: PgPool) {
    let it = Fixture::new(pool).await;
    let uncommented = "select name::text from (
            select relname, obj_description(oid, 'pg_class') from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace
            union all select proname, obj_description(oid, 'pg_proc') from pg_proc where pronamespace = 'public'::regnamespace
        ) objects (name, comment) where starts_with(comment, 'Sidelong:') is not true";
    assert_eq!(query_scalar::<_, String>(uncommented).fetch_all(&it.pool).await.unwrap(), ["_sqlx_migrations"]);
}

#[sqlx::test(migrations = false)]
async fn a_database_of_any_earlier_schema_is_backed_up_whole_and_can_be_replaced(pool: PgPool) {
    let migrations = sqlx::migrate!("../../migrations");
    for version in 1..=Database::latest_version() {
        migrations.run_to(version, &pool).await.unwrap();
        let found: Vec<_> =
            connect(&pool).await.dump().await.unwrap().tables.iter().map(|table| table.name.clone()).collect();
        assert_eq!(found, Vec::from_iter(rows(&pool).await.into_iter().map(|(table, _)| table)), "version {version}");
        // Dropped without a commit, so the next round starts from this version.
        drop(connect(&pool).await.begin_restore(version).await.unwrap());
    }
}

#[sqlx::test(migrations = false)]
async fn a_restore_never_drops_the_namesake_table_of_another_program(pool: PgPool) {
    raw_sql("create table users as select 'theirs' as name").execute(&pool).await.unwrap();
    let refusal = connect(&pool).await.begin_restore(Database::latest_version()).await.err().unwrap();
    assert!(refusal.to_string().contains("\"users\" already exists"), "{refusal}");
    assert_eq!(query_scalar::<_, String>("select name from users").fetch_one(&pool).await.unwrap(), "theirs");
}
