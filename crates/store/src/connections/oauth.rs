//! Connections that are made by signing in: registered clients, consent, codes and rotating refresh tokens.

use domain::{ConnectionId, Error, Permissions, Problem, Result, WorkspaceId, limits};
use sqlx::{query, query_as};

use super::tokens::{add_secret, insert};
use crate::{auth::passwords, change::Actor, db::Store};

pub const ACCESS_SECONDS: u32 = 60 * 60;
const CODE_SECONDS: u32 = 5 * 60;
/// A connection that goes unused for this long ends.
const REFRESH_SECONDS: u32 = 90 * 24 * 60 * 60;
/// Several terminals share one credential, and each refreshes from its own copy when it next wakes. So a refresh token
/// goes on working for this long after its first use.
const GRACE_SECONDS: u32 = 7 * 24 * 60 * 60;
/// A client keeps its id even if its sign-in was given up, and cannot be told in the browser that the id is gone.
const WAITING_CLIENTS: i64 = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub id: String,
    pub name: String,
    pub redirect_uris: Vec<String>,
}

/// What a person agreed to, and the request that asked for it.
pub struct Consent<'a> {
    pub client: &'a Client,
    pub access: Permissions,
    pub workspaces: &'a [WorkspaceId],
    pub resource: &'a str,
    pub redirect_uri: &'a str,
    pub challenge: &'a str,
}

pub enum Redemption<'a> {
    /// An authorisation code, with the PKCE challenge that was computed from the client's verifier.
    Code {
        challenge: &'a str,
        redirect_uri: Option<&'a str>,
    },
    Refresh,
}

pub struct Tokens {
    pub access: String,
    pub refresh: String,
    pub may_write: bool,
}

impl Store {
    /// Anybody may call this, so of the clients that nobody has consented to only today's and the newest are kept.
    pub async fn register_client(&self, name: &str, redirect_uris: &[String]) -> Result<Client> {
        let client = query_as!(
            Client,
            "with forgotten as (
                 delete from oauth_clients where created_at < now() - interval '1 day'
                 and id in (select id from oauth_clients where not consented order by created_at desc offset $5)
             )
             insert into oauth_clients (id, name, redirect_uris) select $1, $2, $3
             where (select count(*) from oauth_clients where not consented and created_at > now() - interval '1 minute') < $4
             returning id, name, redirect_uris",
            passwords::random_secret(),
            name,
            redirect_uris,
            limits::REGISTRATIONS_PER_MINUTE as i64,
            WAITING_CLIENTS,
        );
        Ok(client.fetch_optional(&self.pool).await?.ok_or(Problem::TooManyCalls)?)
    }

    pub async fn client(&self, id: &str) -> Result<Client> {
        let client =
            query_as!(Client, "select id, name, redirect_uris from oauth_clients where id = $1", id.replace('\0', ""));
        client.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)
    }

    /// Returns the code that the client redeems for its tokens.
    pub async fn consent(&self, actor: &Actor, consent: Consent<'_>) -> Result<String> {
        let mut transaction = self.pool.begin().await?;
        let id = insert(&mut transaction, actor, &consent.client.name, consent.access, consent.workspaces).await?;
        let code = add_secret(&mut transaction, id, "code", Some(CODE_SECONDS)).await?;
        query!(
            "with client as (update oauth_clients set consented = true where id = $2),
                  code as (update connection_secrets set challenge = $4, redirect_uri = $5 where connection_id = $1)
             update connections set client_id = $2, resource = $3, expires_at = now() + make_interval(secs => $6) where id = $1",
            id.as_str(),
            consent.client.id,
            consent.resource,
            consent.challenge,
            consent.redirect_uri,
            f64::from(CODE_SECONDS),
        )
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(code)
    }

    /// Swaps a code or a refresh token for new tokens. A code that is used twice was copied, which ends the connection.
    pub async fn redeem(&self, client: &str, secret: &str, how: Redemption<'_>, resource: &str) -> Result<Tokens> {
        let mut transaction = self.pool.begin().await?;
        let hash = passwords::digest(secret);
        let found = query!(
            r#"select c.id as "id: ConnectionId", client_id, resource, may_write, kind, challenge, redirect_uri,
                   spent_at is not null as "is_spent!"
               from connection_secrets s join connections c on c.id = connection_id
               where hash = $1 and s.expires_at > now() for update"#,
            hash,
        );
        let found = found.fetch_optional(&mut *transaction).await?.ok_or(Error::SignedOut)?;
        let fits = match how {
            Redemption::Refresh => found.kind == "refresh",
            Redemption::Code { challenge, redirect_uri } => {
                found.challenge.as_deref() == Some(challenge)
                    && redirect_uri.is_none_or(|uri| found.redirect_uri.as_deref() == Some(uri))
            }
        };
        if !fits || found.client_id.as_deref() != Some(client) || found.resource.as_deref() != Some(resource) {
            return Err(Error::SignedOut);
        }
        if found.is_spent && found.kind == "code" {
            query!("delete from connections where id = $1", found.id.as_str()).execute(&mut *transaction).await?;
            transaction.commit().await?;
            return Err(Error::SignedOut);
        }
        query!(
            "with spent as (
                 update connection_secrets set spent_at = now(), expires_at = least(expires_at, now() + make_interval(secs => $4))
                 where hash = $1 and spent_at is null
             ), expired as (delete from connection_secrets where connection_id = $2 and expires_at <= now())
             update connections set expires_at = now() + make_interval(secs => $3) where id = $2",
            hash,
            found.id.as_str(),
            f64::from(REFRESH_SECONDS),
            f64::from(GRACE_SECONDS),
        )
        .execute(&mut *transaction)
        .await?;
        let access = add_secret(&mut transaction, found.id, "access", Some(ACCESS_SECONDS)).await?;
        let refresh = add_secret(&mut transaction, found.id, "refresh", Some(REFRESH_SECONDS)).await?;
        transaction.commit().await?;
        Ok(Tokens { access, refresh, may_write: found.may_write })
    }

    /// Ends the connection that either of its tokens belongs to. An unknown token is no error.
    pub async fn revoke_by_secret(&self, secret: &str) -> Result<()> {
        query!(
            "delete from connections where id = (select connection_id from connection_secrets where hash = $1)",
            passwords::digest(secret)
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
