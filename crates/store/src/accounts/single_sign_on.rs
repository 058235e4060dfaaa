//! Finds or creates the account for an identity that a provider has vouched for.

use domain::{Problem, Result, SignUp, UserId, limits, text};
use sqlx::{query, query_scalar};

use super::{identity::Identity, sign_up::NewAccount};
use crate::{auth::rate_limit::Visitor, change::Actor, db::Store, teams::workspaces::FirstNames};

impl Store {
    /// An address leads to an existing account only if both sides can vouch for it. Otherwise anybody could register
    /// somebody else's address, on either side, and wait.
    pub async fn identify(
        &self,
        identity: &Identity,
        invitation: Option<&str>,
        visitor: &Visitor,
        names: &FirstNames,
    ) -> Result<UserId> {
        let known = query_scalar!(
            r#"select user_id as "user: UserId" from identities where issuer = $1 and subject = $2"#,
            identity.issuer,
            text::storable(&identity.subject),
        );
        if let Some(user) = known.fetch_optional(&self.pool).await? {
            return Ok(user);
        }
        let namesake = query!(
            r#"select id as "id: UserId",
                   email_is_vouched and not exists (select from identities where user_id = id and issuer = $2) as "is_free!"
               from users where email_key = $1"#,
            text::name_key(&identity.email),
            identity.issuer,
        );
        match namesake.fetch_optional(&self.pool).await? {
            Some(account) if account.is_free && identity.email_is_verified => {
                identity.attach(&mut *self.pool.acquire().await?, account.id).await.map(|()| account.id)
            }
            Some(account) if account.is_free => Err(Problem::EmailUnverified.into()),
            Some(_) => Err(Problem::EmailTaken.into()),
            None => {
                self.check_admission(&[SignUp::Provider, SignUp::Open], invitation, visitor).await?;
                let name = text::shorten(&identity.name, limits::SHORT_NAME - 1);
                let account = NewAccount::new(&name, &identity.email, None, identity.email_is_verified).await?;
                Ok(self.admit(account, Some(identity), invitation, names).await?.user)
            }
        }
    }

    /// Lets the actor sign in as that identity from now on.
    pub async fn connect_identity(&self, actor: &Actor, identity: &Identity) -> Result<()> {
        actor.must_be_person()?;
        identity.attach(&mut *self.pool.acquire().await?, actor.user).await
    }
}
