//! Rate limits for callers who are not signed in. The counts are rows, so they hold across processes.

use std::net::{IpAddr, Ipv4Addr};

use domain::{Error, Problem, Result};
use sqlx::{query, query_scalar};

use super::passwords;
use crate::db::Store;

const WINDOW_MINUTES: i32 = 5;

/// Where a request came from.
#[derive(Clone, Debug)]
pub struct Visitor {
    pub address: IpAddr,
    /// The browser and its system, for people to read.
    pub agent: String,
}

/// What is counted for each address.
#[derive(Clone, Copy, Debug)]
pub enum Attempt {
    /// A wrong token or link.
    WrongSecret,
    SignUp,
    Provider,
    SharedPage,
}

impl Default for Visitor {
    fn default() -> Self {
        Self { address: Ipv4Addr::LOCALHOST.into(), agent: String::new() }
    }
}

impl Visitor {
    /// The key to count under. IPv6 is counted by /64, since one subscriber has a whole network.
    pub(crate) fn network(&self) -> String {
        match self.address.to_canonical() {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(address) => format!("{:x}", address.to_bits() >> 64),
        }
    }
}

impl Store {
    pub async fn count(&self, attempt: Attempt, visitor: &Visitor) -> Result<()> {
        let most = match attempt {
            Attempt::SignUp => 30,
            Attempt::WrongSecret => 60,
            Attempt::Provider => 200,
            Attempt::SharedPage => 600,
        };
        self.count_under(&format!("{attempt:?} {}", visitor.network()), most).await
    }

    /// Passes on the outcome of using a secret, and counts an attempt if the secret was wrong.
    pub async fn guard<T>(&self, visitor: &Visitor, outcome: Result<T>) -> Result<T> {
        match outcome {
            Err(error @ (Error::SignedOut | Error::NotFound)) => Err(self.wrong_secret(visitor, error).await),
            other => other,
        }
    }

    /// Counts a wrong secret. Returns `error`, or the rate limit's own error once that is reached.
    pub(crate) async fn wrong_secret(&self, visitor: &Visitor, error: impl Into<Error>) -> Error {
        self.count(Attempt::WrongSecret, visitor).await.err().unwrap_or_else(|| error.into())
    }

    pub(crate) async fn count_under(&self, key: &str, most: i32) -> Result<()> {
        query!(
            "delete from attempts where key_hash in (
                 select key_hash from attempts where first_at < now() - make_interval(mins => $1) for update skip locked
             )",
            WINDOW_MINUTES
        )
        .execute(&self.pool)
        .await?;
        let attempts = query_scalar!(
            "insert into attempts as old (key_hash, attempts) values ($1, 1)
             on conflict (key_hash) do update set attempts = old.attempts + 1 returning attempts",
            passwords::digest(key),
        );
        if attempts.fetch_one(&self.pool).await? > most { Err(Problem::TooManyAttempts.into()) } else { Ok(()) }
    }

    /// An attempt is counted before its outcome is known, so that parallel ones cannot all pass. This takes it back.
    pub(crate) async fn uncount(&self, key: &str) -> Result<()> {
        query!("update attempts set attempts = attempts - 1 where key_hash = $1", passwords::digest(key))
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
