//! The handle to the database. The folders above this one add its operations.

use std::{sync::Arc, time::Duration};

use sqlx::{
    Connection, Executor, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::sync::OnceCell;

use super::{
    notify::{Notifier, Topic},
    write_queue::WriteQueue,
};

const POOL_SIZE: u32 = 10;
/// A connection that was in use more recently than this is not tested first.
const PING_AFTER_IDLE: Duration = Duration::from_secs(1);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);
/// Set after connecting, because PgBouncer refuses them at start-up. JIT takes longer than any of our queries.
const SETTINGS: &str = "set lock_timeout = '15s'; set statement_timeout = '120s';
    set idle_in_transaction_session_timeout = '30s'; set jit = off; set extra_float_digits = 3";

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pub(crate) pool: PgPool,
    pub(crate) write_queue: Arc<WriteQueue>,
    pub(crate) notifier: Arc<Notifier>,
    /// One connection for health checks, which must not wait behind other work.
    health_pool: PgPool,
    first_generation: Arc<OnceCell<i64>>,
}

impl Store {
    /// Connections are made when they are first needed.
    pub(crate) fn with_pool(options: PgConnectOptions) -> Self {
        let options = options.application_name("sidelong").statement_cache_capacity(250).extra_float_digits(None);
        let pool = PgPoolOptions::new()
            .max_connections(POOL_SIZE)
            .acquire_timeout(Duration::from_secs(15))
            .after_connect(|connection, _| Box::pin(async move { connection.execute(SETTINGS).await.map(drop) }))
            .test_before_acquire(false)
            .before_acquire(|connection, usage| {
                Box::pin(async move { Ok(usage.idle_for < PING_AFTER_IDLE || connection.ping().await.is_ok()) })
            })
            .connect_lazy_with(options.clone());
        let health_pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(options);
        Self {
            pool,
            health_pool,
            write_queue: Arc::default(),
            notifier: Arc::default(),
            first_generation: Arc::default(),
        }
    }

    pub async fn close(&self) {
        tokio::join!(self.pool.close(), self.health_pool.close());
    }

    /// A number that changes when a backup is restored.
    pub async fn generation(&self) -> domain::Result<i64> {
        Ok(sqlx::query_scalar("select 'users'::regclass::oid::bigint").persistent(false).fetch_one(&self.pool).await?)
    }

    /// The one that this process started with. Browsers are told this, so that none reloads while the server restarts.
    pub async fn first_generation(&self) -> domain::Result<i64> {
        self.first_generation.get_or_try_init(|| self.generation()).await.copied()
    }

    pub async fn is_reachable(&self) -> bool {
        let answer = tokio::time::timeout(HEALTH_TIMEOUT, sqlx::query("select").execute(&self.health_pool)).await;
        matches!(answer, Ok(Ok(_)))
    }

    /// How many connections are open, and how many of those are idle.
    pub fn connections_held(&self) -> (usize, usize) {
        (self.pool.size() as usize, self.pool.num_idle())
    }

    /// Call it after the commit. A NOTIFY inside a transaction makes all the database's commits wait for each other.
    pub(crate) async fn notify(&self, topic: Topic, number: i64) {
        self.notifier.notify(&self.pool, topic, number).await;
    }
}
