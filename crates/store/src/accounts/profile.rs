//! What people may change about their own account.

use chrono::Weekday;
use domain::{Account, Error, Problem, Result, text};
use sqlx::{query, query_scalar};

use crate::{
    auth::{email::checked_email, passwords},
    change::{Actor, weekday},
    db::{Store, on_constraint},
};

const MAX_GUESSES: i32 = 10;

impl Store {
    pub async fn account(&self, actor: &Actor) -> Result<Account> {
        let row = query!(
            r#"select name, email, is_admin, week_start, password_hash is not null as "has_password!",
                   exists (select from identities where user_id = id) as "has_identity!"
               from users where id = $1"#,
            actor.user.as_str()
        );
        let row = row.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)?;
        Ok(Account {
            name: row.name,
            email: row.email,
            is_admin: row.is_admin,
            week_start: weekday(row.week_start),
            has_password: row.has_password,
            has_identity: row.has_identity,
        })
    }

    pub async fn set_name(&self, actor: &Actor, name: &str) -> Result<()> {
        actor.must_be_person()?;
        query!("update users set name = $2 where id = $1", actor.user.as_str(), text::short_name(name)?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn set_language(&self, actor: &Actor, language: Option<&str>) -> Result<()> {
        actor.must_be_person()?;
        query!("update users set language = $2 where id = $1", actor.user.as_str(), language)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn set_week_start(&self, actor: &Actor, day: Weekday) -> Result<()> {
        actor.must_be_person()?;
        query!(
            "update users set week_start = $2 where id = $1",
            actor.user.as_str(),
            day.num_days_from_monday() as i16
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn set_email(&self, actor: &Actor, password: &str, email: &str) -> Result<()> {
        let email = checked_email(email)?;
        self.confirm(actor, password).await?;
        // A success counts against the limit too, since the answer tells whether somebody else has the address.
        self.count_under(&format!("new email {}", actor.user), MAX_GUESSES).await?;
        query!(
            "update users set email = $2, email_key = $3, email_is_vouched = email_is_vouched and email_key = $3 where id = $1",
            actor.user.as_str(),
            email,
            text::name_key(&email),
        )
        .execute(&self.pool)
        .await
        .map_err(on_constraint("email_is_unique", Problem::EmailTaken))?;
        Ok(())
    }

    /// Ends every login but the one with `token`.
    pub async fn set_password(&self, actor: &Actor, (old, new): (&str, &str), token: &str) -> Result<()> {
        self.confirm(actor, old).await?;
        query!(
            "with cancelled as (delete from password_resets where user_id = $1) update users set password_hash = $2 where id = $1",
            actor.user.as_str(),
            passwords::hash(new).await?,
        )
        .execute(&self.pool)
        .await?;
        self.end_logins(actor, None, token).await
    }

    /// Checks the actor's own password. An account that has none passes.
    pub(crate) async fn confirm(&self, actor: &Actor, password: &str) -> Result<()> {
        actor.must_be_person()?;
        let key = format!("password {}", actor.user);
        self.count_under(&key, MAX_GUESSES).await?;
        let stored = query_scalar!("select password_hash from users where id = $1", actor.user.as_str());
        let stored = stored.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)?;
        if stored.is_some() && !passwords::verify(password, stored).await? {
            return Err(Problem::WrongOwnPassword.into());
        }
        self.uncount(&key).await
    }
}
