//! The database as a whole, at any schema version: checking it and migrating it.

use std::env;

use sqlx::{
    Connection, Executor, PgConnection, Result,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgSslMode},
    query_as, query_scalar,
};

use super::errors::OpenError;

const OLDEST_SERVER: u32 = 150_000;

pub static MIGRATIONS: Migrator = sqlx::migrate!("../../migrations");

/// A connection without timeouts: its work may be long, or waiting for another process's.
pub struct Database(pub(crate) PgConnection);

impl Database {
    pub async fn connect(options: &PgConnectOptions) -> Result<Self, OpenError> {
        let mut connection = PgConnection::connect_with(&options.clone().extra_float_digits(None)).await?;
        connection
            .execute("set client_min_messages = warning; set extra_float_digits = 3; set datestyle = iso")
            .await?;
        let encoding: String = query_scalar("show server_encoding").fetch_one(&mut connection).await?;
        if encoding != "UTF8" || connection.server_version_num().is_some_and(|version| version < OLDEST_SERVER) {
            return Err(OpenError::Unsuitable);
        }
        Ok(Self(connection))
    }

    pub async fn at(url: &str) -> Result<Self, OpenError> {
        Self::connect(&connect_options(url)?).await
    }

    /// The schema version that this program migrates to.
    pub fn latest_version() -> i64 {
        MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or_default()
    }

    /// The database's schema version, which is zero before the first migration.
    pub async fn version(&mut self) -> Result<i64> {
        version(&mut self.0).await
    }

    pub async fn has_accounts(&mut self) -> Result<bool> {
        Ok(self.version().await? > 0
            && query_scalar("select exists (select from users)").fetch_one(&mut self.0).await?)
    }

    /// PostgreSQL's version, and which of its durability settings are switched off.
    pub async fn safety(&mut self) -> Result<(String, Vec<String>)> {
        let settings = "select split_part(current_setting('server_version'), ' ', 1), array(
            select name from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes') and setting = 'off')";
        query_as(settings).fetch_one(&mut self.0).await
    }
}

pub async fn version(db: &mut PgConnection) -> Result<i64> {
    if !query_scalar("select to_regclass('_sqlx_migrations') is not null").fetch_one(&mut *db).await? {
        return Ok(0);
    }
    query_scalar("select coalesce(max(version), 0) from _sqlx_migrations").fetch_one(db).await
}

/// As libpq reads it, `sslrootcert=system` names no file: the server is checked in full against the system's roots.
pub fn connect_options(url: &str) -> Result<PgConnectOptions> {
    let options: PgConnectOptions = url.parse()?;
    let roots = url.split(['?', '&']).find_map(|pair| pair.strip_prefix("sslrootcert=")).map(str::to_owned);
    Ok(match roots.or_else(|| env::var("PGSSLROOTCERT").ok()).as_deref() {
        Some("system") if options.get_socket().is_none() && !options.get_host().starts_with('/') => {
            options.ssl_root_cert_from_pem(Vec::new()).ssl_mode(PgSslMode::VerifyFull)
        }
        _ => options,
    })
}
