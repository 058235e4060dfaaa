//! Copies every table out of the database for a backup, or back in for a restore.

use futures::{StreamExt, stream::BoxStream};
use serde::{Deserialize, Serialize};
use sqlx::{
    AssertSqlSafe, Connection, PgConnection, PgTransaction, Result, postgres::PgCopyIn, query_as, query_scalar, raw_sql,
};

use super::{
    database::{self, Database, MIGRATIONS},
    errors::OpenError,
    own_objects,
};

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

/// A restore in progress: empty tables in place of the old ones, which come back if this is dropped.
pub struct Restore<'a> {
    tables: Vec<Table>,
    /// Statements that add the foreign keys again. They are dropped meanwhile, because they form cycles.
    references: Vec<String>,
    transaction: PgTransaction<'a>,
}

impl Database {
    pub async fn dump(&mut self) -> Result<Dump<'_>> {
        let mut transaction = self.0.begin_with("begin isolation level repeatable read, read only").await?;
        Ok(Dump {
            version: database::version(&mut transaction).await?,
            tables: tables(&mut transaction).await?,
            transaction,
        })
    }

    /// Replaces Sidelong's tables with empty ones of schema `version`. Other programs' tables in the database stay.
    pub async fn begin_restore(&mut self, version: i64) -> Result<Restore<'_>, OpenError> {
        let mut transaction = self.0.begin().await?;
        own_objects::drop_all(&mut transaction).await?;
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
        Ok(Restore { tables, references, transaction })
    }
}

impl Dump<'_> {
    /// A table's rows in COPY's text format, which every version of PostgreSQL reads.
    pub async fn rows(&mut self, table: &Table) -> Result<BoxStream<'_, Result<Vec<u8>>>> {
        Ok(self
            .transaction
            .copy_out_raw(&format!("copy {} to stdout", table.sql()))
            .await?
            .map(|row| row.map(Vec::from))
            .boxed())
    }

    /// Ends the dump, which until then blocks restores and migrations.
    pub async fn finish(self) -> Result<()> {
        self.transaction.commit().await
    }
}

impl Restore<'_> {
    pub fn tables(&self) -> Vec<Table> {
        self.tables.clone()
    }

    /// Begins to fill one of [`Restore::tables`].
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

async fn tables(db: &mut PgConnection) -> Result<Vec<Table>> {
    Ok(own_objects::durable_tables(db).await?.into_iter().map(|(name, columns)| Table { name, columns }).collect())
}
