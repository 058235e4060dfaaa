//! All SQL and all authorisation: accounts, notes, boards, files, the change log and stored conversations.
//!
//! Every operation on a workspace takes an [`Actor`], but for those that feed the search indexes. This crate knows neither HTTP nor models.

mod accounts;
mod activity;
mod actor;
mod assignees;
mod boards;
mod cards;
mod change;
mod columns;
mod comments;
mod connections;
mod conversations;
mod database;
mod duplicate;
mod embeddings;
mod feed;
mod files;
mod hidden;
mod hints;
mod import;
mod inbox;
mod instructions;
mod links;
mod log;
mod model;
mod notes;
mod order;
mod passwords;
mod plans;
mod properties;
mod property_values;
mod read;
mod shares;
mod tagging;
mod tags;
#[cfg(feature = "testing")]
pub mod testing;
mod texts;
mod trash;
mod turns;
mod undo;
mod views;
mod workspaces;
mod writers;

use std::{sync::Arc, time::Duration};

pub use accounts::{Applicant, Attempt, Identity, LOGIN_DAYS, Login, Visitor, Wanted};
pub use activity::ActivityFilter;
pub use actor::{Actor, Surface};
pub use change::Written;
pub use connections::{
    ACCESS_SECONDS, Bearer, Client, Consent, Reach, Redemption, ReportedScreen, Tokens, UPLOAD_MINUTES,
};
pub use database::{Database, Dump, Refill, Table};
pub use domain::Role;
pub use embeddings::{Claim, Claimed, ModelId, NewVectors, NoteVectors};
pub use feed::Feed;
pub use files::{Download, Upload};
pub use log::{LoggedChange, LoggedEntry};
pub use model::StoredModel;
pub use notes::{NewNote, NoteEdit};
pub use read::{
    CardLimits, ChangedTexts, Comparison, Extent, IndexedText, Mark, NoteFilter, Page, PropertyTest, Scope, Snapshot,
    Sort,
};
pub use shares::Guest;
use sqlx::{
    Connection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
pub use texts::Saving;
pub use turns::{Lease, NewTurn, STOP, StoredTurn, TurnState};
pub use undo::{Leftover, Reason};

const POOL_SIZE: u32 = 10;
/// A connection that was in use more recently than this is not tested first.
const TRUSTED_FOR: Duration = Duration::from_secs(1);
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pool: PgPool,
    /// One connection for checks of health, which must not wait behind the work.
    spare: PgPool,
    writers: Arc<writers::Writers>,
    hints: Arc<hints::Hints>,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use the database: {}", in_its_words(.0))]
    Connect(#[from] sqlx::Error),
    #[error("the database must be PostgreSQL 15 or newer, with the UTF8 encoding")]
    Unsuitable,
    #[error("cannot migrate the database: {0}")]
    Migrate(#[from] sqlx::migrate::MigrateError),
}

impl Store {
    /// Connects, and brings the schema up to date.
    pub async fn open(url: &str) -> Result<Self, OpenError> {
        Self::open_with(url.parse()?).await
    }

    pub async fn open_with(options: PgConnectOptions) -> Result<Self, OpenError> {
        Database::connect(&options).await?.migrate().await?;
        let options = options.application_name("sidelong").statement_cache_capacity(250).options([
            ("lock_timeout", "15s"),
            ("statement_timeout", "120s"),
            ("idle_in_transaction_session_timeout", "30s"),
            // Compiling takes longer than any of our queries.
            ("jit", "off"),
        ]);
        let pool = PgPoolOptions::new()
            .max_connections(POOL_SIZE)
            .acquire_timeout(Duration::from_secs(15))
            .test_before_acquire(false)
            .before_acquire(|connection, usage| {
                Box::pin(async move { Ok(usage.idle_for < TRUSTED_FOR || connection.ping().await.is_ok()) })
            })
            .connect_lazy_with(options.clone());
        let spare = PgPoolOptions::new().max_connections(1).connect_lazy_with(options);
        Ok(Self { pool, spare, writers: Arc::default(), hints: Arc::default() })
    }

    pub async fn close(&self) {
        tokio::join!(self.pool.close(), self.spare.close());
    }

    /// Changes when a backup is restored.
    pub async fn generation(&self) -> domain::Result<i64> {
        Ok(sqlx::query_scalar("select 'users'::regclass::oid::bigint").persistent(false).fetch_one(&self.pool).await?)
    }

    pub async fn is_reachable(&self) -> bool {
        let answer = tokio::time::timeout(HEALTH_PATIENCE, sqlx::query("select").execute(&self.spare)).await;
        matches!(answer, Ok(Ok(_)))
    }

    /// Those that are open, and those of them that are idle.
    pub fn connections_held(&self) -> (usize, usize) {
        (self.pool.size() as usize, self.pool.num_idle())
    }
}

/// Without the line of PostgreSQL's source that sqlx adds.
fn in_its_words(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

/// Turns the violation of one named constraint into the error that explains it.
fn on_constraint(name: &'static str, instead: impl Into<domain::Error>) -> impl FnOnce(sqlx::Error) -> domain::Error {
    move |error| match error.as_database_error().and_then(|error| error.constraint()) {
        Some(violated) if violated == name => instead.into(),
        _ => error.into(),
    }
}
