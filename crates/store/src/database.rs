//! The database as a whole, in whichever version it is: migrating it, and copying every table out or in.

use futures::{StreamExt, stream::BoxStream};
use serde::{Deserialize, Serialize};
use sqlx::{
    AssertSqlSafe, Connection, PgConnection, PgTransaction, Result,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgCopyIn},
    query_as, query_scalar, raw_sql,
};

use crate::{OpenError, texts};

static MIGRATIONS: Migrator = sqlx::migrate!("../../migrations");
const OLDEST_SERVER: u32 = 150_000;

/// A connection without timeouts: its work may be long, or waiting for another process's.
pub struct Database(PgConnection);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
}

/// Every table as it stood at one instant.
pub struct Dump<'a> {
    /// The last migration that the tables have had.
    pub version: i64,
    pub tables: Vec<Table>,
    transaction: PgTransaction<'a>,
}

/// Empty tables in place of the database's own, which come back if this is dropped.
pub struct Refill<'a> {
    tables: Vec<Table>,
    /// Statements that put back the references between tables, which may run in circles.
    references: Vec<String>,
    transaction: PgTransaction<'a>,
}

impl Database {
    pub async fn connect(options: &PgConnectOptions) -> Result<Self, OpenError> {
        let settings = [("client_min_messages", "warning"), ("extra_float_digits", "3"), ("datestyle", "iso")];
        let mut connection = PgConnection::connect_with(&options.clone().options(settings)).await?;
        let encoding: String = query_scalar("show server_encoding").fetch_one(&mut connection).await?;
        if encoding != "UTF8" || connection.server_version_num().is_some_and(|version| version < OLDEST_SERVER) {
            return Err(OpenError::Unsuitable);
        }
        Ok(Self(connection))
    }

    pub async fn at(url: &str) -> Result<Self, OpenError> {
        Self::connect(&url.parse()?).await
    }

    /// The one that this program migrates to.
    pub fn latest_version() -> i64 {
        MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or_default()
    }

    /// Zero before the first migration.
    pub async fn version(&mut self) -> Result<i64> {
        version(&mut self.0).await
    }

    pub async fn has_accounts(&mut self) -> Result<bool> {
        Ok(self.version().await? > 0
            && query_scalar("select exists (select from users)").fetch_one(&mut self.0).await?)
    }

    /// PostgreSQL's version, and those of its guards against losing a commit that are off.
    pub async fn safety(&mut self) -> Result<(String, Vec<String>)> {
        let settings = "select split_part(current_setting('server_version'), ' ', 1), array(
            select name from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes') and setting = 'off')";
        query_as(settings).fetch_one(&mut self.0).await
    }

    pub(crate) async fn migrate(mut self) -> Result<(), OpenError> {
        MIGRATIONS.run(&mut self.0).await?;
        texts::derive_missing(&mut self.0).await?;
        Ok(self.0.close().await?)
    }

    pub async fn dump(&mut self) -> Result<Dump<'_>> {
        let mut transaction = self.0.begin_with("begin isolation level repeatable read, read only").await?;
        Ok(Dump { version: version(&mut transaction).await?, tables: tables(&mut transaction).await?, transaction })
    }

    /// With the tables as they were at `version`. Those of other programs in the same database stay.
    pub async fn refill(&mut self, version: i64) -> Result<Refill<'_>, OpenError> {
        let mut transaction = self.0.begin().await?;
        let (own_tables, own_functions) = (own_tables().join(", "), named_after(&["create function "]).join(", "));
        let clear = format!(
            "drop table if exists _sqlx_migrations, {own_tables} cascade; drop function if exists {own_functions}"
        );
        raw_sql(AssertSqlSafe(clear)).execute(&mut *transaction).await?;
        MIGRATIONS.run_to(version, &mut *transaction).await?;

        let tables = tables(&mut transaction).await?;
        let names: Vec<_> = tables.iter().map(|table| table.name.as_str()).collect();
        let references: Vec<(String, String)> = query_as(
            "select format('alter table %s drop constraint %I', conrelid::regclass, conname),
                 format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
             from pg_constraint where contype = 'f' and conrelid = any($1::text[]::regclass[])",
        )
        .bind(&names)
        .fetch_all(&mut *transaction)
        .await?;
        let (mut statements, references): (Vec<_>, _) = references.into_iter().unzip();
        statements.push(format!("truncate {} cascade", names.join(", ")));
        raw_sql(AssertSqlSafe(statements.join("; "))).execute(&mut *transaction).await?;
        Ok(Refill { tables, references, transaction })
    }
}

impl Dump<'_> {
    /// In COPY's text format, which every version of PostgreSQL reads.
    pub async fn rows(&mut self, table: &Table) -> Result<BoxStream<'_, Result<Vec<u8>>>> {
        Ok(self
            .transaction
            .copy_out_raw(&format!("copy {} to stdout", table.sql()))
            .await?
            .map(|row| row.map(Vec::from))
            .boxed())
    }

    /// Until then it keeps a restore or a migration waiting.
    pub async fn finish(self) -> Result<()> {
        self.transaction.commit().await
    }
}

impl Refill<'_> {
    pub fn tables(&self) -> Vec<Table> {
        self.tables.clone()
    }

    /// One of [`Refill::tables`].
    pub async fn rows(&mut self, table: &Table) -> Result<PgCopyIn<&mut PgConnection>> {
        self.transaction.copy_in_raw(&format!("copy {} from stdin", table.sql())).await
    }

    /// Checks the references, and brings the tables up to date.
    pub async fn commit(mut self) -> Result<(), OpenError> {
        let names: Vec<_> = self.tables.iter().map(|table| table.name.as_str()).collect();
        let counters: Vec<String> = query_scalar(
            "select format('select setval(%L, max(%I)) from %s', pg_get_serial_sequence(attrelid::regclass::text, attname),
                 attname, attrelid::regclass)
             from pg_attribute where attidentity <> '' and attrelid = any($1::text[]::regclass[])",
        )
        .bind(&names)
        .fetch_all(&mut *self.transaction)
        .await?;
        let statements = [self.references, counters, vec![format!("analyze {}", names.join(", "))]].concat();
        raw_sql(AssertSqlSafe(statements.join("; "))).execute(&mut *self.transaction).await?;
        MIGRATIONS.run(&mut *self.transaction).await?;
        Ok(self.transaction.commit().await?)
    }
}

impl Table {
    fn sql(&self) -> String {
        format!("{} (\"{}\")", self.name, self.columns.join("\", \""))
    }
}

async fn version(db: &mut PgConnection) -> Result<i64> {
    if !query_scalar("select to_regclass('_sqlx_migrations') is not null").fetch_one(&mut *db).await? {
        return Ok(0);
    }
    query_scalar("select coalesce(max(version), 0) from _sqlx_migrations").fetch_one(db).await
}

/// Less those that are worth nothing after a restart.
async fn tables(db: &mut PgConnection) -> Result<Vec<Table>> {
    let tables = query_as(
        "select name, array(select attname::text from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum)
         from unnest($1::text[]) name join pg_class c on c.oid = to_regclass(name) where relpersistence = 'p' order by name collate \"C\"",
    );
    let tables: Vec<(String, Vec<String>)> = tables.bind(own_tables()).fetch_all(db).await?;
    Ok(tables.into_iter().map(|(name, columns)| Table { name, columns }).collect())
}

/// Of any version.
fn own_tables() -> Vec<&'static str> {
    named_after(&["create table ", "create unlogged table ", " rename to "])
}

fn named_after(phrases: &[&'static str]) -> Vec<&'static str> {
    let rests = MIGRATIONS
        .iter()
        .flat_map(|migration| phrases.iter().flat_map(|phrase| migration.sql.as_str().split(phrase).skip(1)));
    let mut names: Vec<_> = rests.filter_map(|rest| rest.split([' ', '(', ';']).next()).collect();
    names.sort_unstable();
    names.dedup();
    names
}
