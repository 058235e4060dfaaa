//! A new password for somebody who has lost theirs, or whose account was broken into.

use domain::{Error, Notification, Problem, Result, UserId, limits};
use serde_json::json;
use sqlx::{PgTransaction, query, query_scalar};

use crate::{
    auth::{
        email::checked_email,
        passwords,
        rate_limit::{Attempt, Visitor},
    },
    change::Actor,
    db::{Store, Topic},
};

const MAILS_AT_ONCE: i32 = 3;

impl Store {
    /// Returns a code that works once, and takes the place of any earlier one.
    pub async fn issue_reset(&self, admin: &Actor, user: UserId) -> Result<String> {
        self.must_be_admin(admin).await?;
        self.issue_reset_by_command(user).await
    }

    pub async fn issue_reset_by_command(&self, user: UserId) -> Result<String> {
        self.replace_reset(user, false).await
    }

    /// Takes the place only of an earlier mailed one, because anybody can ask for it.
    pub async fn issue_reset_for_mail(&self, user: UserId) -> Result<String> {
        self.replace_reset(user, true).await
    }

    async fn replace_reset(&self, user: UserId, is_mailed: bool) -> Result<String> {
        let code = passwords::random_secret();
        let issued = query!(
            "with mailed as (delete from password_resets where user_id = $1 and is_mailed and not $4)
             insert into password_resets select id, $2, now() + make_interval(hours => $3), $4 from users where id = $1
             on conflict (user_id, is_mailed) do update set code_hash = $2, expires_at = excluded.expires_at",
            user.as_str(),
            passwords::digest(&code),
            limits::RESET_HOURS as i32,
            is_mailed,
        );
        if issued.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::NotFound) } else { Ok(code) }
    }

    /// Queues a link for the account with this address, if it has a password. Nothing shows whether there is one.
    pub async fn mail_reset(&self, email: &str, visitor: &Visitor) -> Result<()> {
        let email = checked_email(email)?;
        self.count(Attempt::SignUp, visitor).await?;
        self.count_under(&format!("mailed reset {}", email.to_lowercase()), MAILS_AT_ONCE).await?;
        query!(
            "insert into deliveries (user_id, notification) select id, $2 from users u
             where lower(email) = lower($1) and password_hash is not null
               and not exists (select from deliveries where user_id = u.id and notification = $2)",
            email,
            json!(Notification::PasswordReset),
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    /// The email address of the account that a code is for.
    pub async fn reset_is_for(&self, code: &str, visitor: &Visitor) -> Result<String> {
        let email = query_scalar!(
            "select email from password_resets join users on id = user_id where code_hash = $1 and expires_at > now()",
            passwords::digest(code),
        );
        match email.fetch_optional(&self.pool).await? {
            Some(email) => Ok(email),
            None => Err(self.wrong_secret(visitor, Problem::BadLink).await),
        }
    }

    pub async fn reset_password(&self, code: &str, password: &str, visitor: &Visitor) -> Result<UserId> {
        self.reset_is_for(code, visitor).await?;
        let (hash, mut transaction) = (passwords::hash(password).await?, self.pool.begin().await?);
        let user = query_scalar!(
            r#"delete from password_resets where code_hash = $1 returning user_id as "user: UserId""#,
            passwords::digest(code)
        );
        let user = user.fetch_optional(&mut *transaction).await?.ok_or(Problem::BadLink)?;
        self.replace_credentials(transaction, user, hash).await.map(|()| user)
    }

    pub async fn reset_password_by_command(&self, user: UserId, password: &str) -> Result<()> {
        let hash = passwords::hash(password).await?;
        self.replace_credentials(self.pool.begin().await?, user, hash).await
    }

    /// Sets the password, and ends every login, token, feed, webhook and single sign-on link of the account.
    async fn replace_credentials(&self, mut transaction: PgTransaction<'_>, user: UserId, hash: String) -> Result<()> {
        query!(
            "with logins as (delete from logins where user_id = $1), clients as (delete from connections where user_id = $1),
                  identities as (delete from identities where user_id = $1), resets as (delete from password_resets where user_id = $1),
                  feeds as (delete from feeds where user_id = $1), hooks as (delete from webhooks where user_id = $1)
             update users set password_hash = $2 where id = $1",
            user.as_str(),
            hash,
        )
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        self.notify(Topic::Person(user), 0).await;
        Ok(())
    }
}
