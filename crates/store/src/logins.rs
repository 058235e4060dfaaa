//! Signing in and out. A login is a row, so it holds across restarts and processes.

use domain::{Problem, Result, UserId, WorkspaceId, text};
use sqlx::{query, query_scalar};

use crate::{Actor, Role, Store, Surface, passwords};

/// A login ends after this many days without use.
pub const LOGIN_DAYS: i32 = 90;

const MAX_ATTEMPTS: i32 = 10;
const ATTEMPT_MINUTES: i32 = 5;

impl Store {
    /// Returns the token for the cookie.
    pub async fn sign_in(&self, email: &str, password: &str) -> Result<String> {
        let key = text::name_key(email);
        let email_hash = passwords::digest(&key);
        self.count_attempt(&email_hash).await?;
        let (user, stored) = query!("select id, password_hash from users where email_key = $1", key)
            .fetch_optional(&self.pool)
            .await?
            .map(|row| (row.id, row.password_hash))
            .unzip();
        if !passwords::verify(password, stored).await? {
            return Err(Problem::WrongPassword.into());
        }
        let token = passwords::random_secret();
        query!(
            "with forgiven as (delete from login_attempts where email_hash = $4),
                  expired as (delete from logins where user_id = $2 and expires_at < now())
             insert into logins (token_hash, user_id, expires_at) values ($1, $2, now() + make_interval(days => $3))",
            passwords::digest(&token),
            user,
            LOGIN_DAYS,
            email_hash,
        )
        .execute(&self.pool)
        .await?;
        Ok(token)
    }

    async fn count_attempt(&self, email_hash: &[u8]) -> Result<()> {
        query!("delete from login_attempts where first_at < now() - make_interval(mins => $1)", ATTEMPT_MINUTES)
            .execute(&self.pool)
            .await?;
        let attempts = query_scalar!(
            "insert into login_attempts (email_hash, attempts) values ($1, 1)
             on conflict (email_hash) do update set attempts = login_attempts.attempts + 1
             returning attempts",
            email_hash,
        )
        .fetch_one(&self.pool)
        .await?;
        if attempts > MAX_ATTEMPTS { Err(Problem::TooManyAttempts.into()) } else { Ok(()) }
    }

    pub async fn sign_out(&self, token: &str) -> Result<()> {
        query!(
            "with ended as (delete from logins where token_hash = $1 returning user_id)
             delete from screens where user_id = (select user_id from ended)",
            passwords::digest(token)
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The person behind a cookie, in their first workspace. Extends the login, at most once a day.
    pub async fn actor_for_login(&self, token: &str) -> Result<Option<Actor>> {
        let row = query!(
            r#"with extended as (
                   update logins set expires_at = now() + make_interval(days => $2)
                   where token_hash = $1 and expires_at between now() and now() + make_interval(days => $2 - 1)
               )
               select user_id as "user: UserId", workspace_id as "workspace: WorkspaceId", role as "role: Role"
               from logins join members using (user_id)
               where token_hash = $1 and expires_at > now() order by joined_at limit 1"#,
            passwords::digest(token),
            LOGIN_DAYS,
        )
        .fetch_optional(&self.pool)
        .await?;
        Ok(row.map(|row| Actor::new(row.user, row.workspace, row.role, Surface::App)))
    }
}
