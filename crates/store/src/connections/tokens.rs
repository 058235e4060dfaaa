//! MCP clients: the tokens that people make for them, and who is behind a secret.

use domain::{
    Connection, ConnectionId, Error, Limited, Membership, Permissions, Problem, Result, UserId, WorkspaceId, limits,
    text,
};
use sqlx::{PgConnection, query, query_as, query_scalar, types::Json};

use crate::{
    auth::passwords,
    change::{Actor, Surface, weekday},
    db::Store,
};

/// Lets a scanner, or a person, tell what a leaked secret is.
const PREFIX: &str = "sidelong_";

/// The client behind a request.
#[derive(Clone, Debug)]
pub struct Bearer {
    pub connection: ConnectionId,
    pub access: Permissions,
    /// Whether it came through OAuth. Such a client can ask for more access, and one with a token cannot.
    pub signed_in: bool,
    /// Never empty, and in the order in which the person joined them.
    pub workspaces: Vec<GrantedWorkspace>,
}

/// A workspace that a client may reach, with the actor that it uses there.
#[derive(Clone, Debug)]
pub struct GrantedWorkspace {
    pub name: String,
    pub actor: Actor,
}

impl Store {
    /// Makes a token for the actor's workspace, and returns its secret, which is not kept.
    pub async fn create_token(
        &self,
        actor: &Actor,
        name: &str,
        access: Permissions,
        days: Option<u32>,
    ) -> Result<String> {
        Limited::Days.check(days.unwrap_or_default() as usize, limits::TOKEN_DAYS)?;
        let mut transaction = self.pool.begin().await?;
        let id = insert(&mut transaction, actor, name, access, &[actor.workspace]).await?;
        query!(
            "update connections set expires_at = now() + make_interval(days => $2) where id = $1",
            id.as_str(),
            days.map(|days| days as i32),
        )
        .execute(&mut *transaction)
        .await?;
        let secret = add_secret(&mut transaction, id, "access", None).await?;
        transaction.commit().await?;
        Ok(secret)
    }

    /// The actor's connections, newest first. An OAuth one is listed once its client has fetched its tokens.
    pub async fn connections(&self, actor: &Actor) -> Result<Vec<Connection>> {
        actor.must_be_person()?;
        let connections = query_as!(
            Connection,
            r#"select id as "id: ConnectionId", name, client_id is not null as "signed_in!", sees_screen, sees_hidden,
                   may_write and exists (
                       select from connection_workspaces join members using (workspace_id, user_id)
                       where connection_id = c.id and role <> 'viewer'
                   ) as "may_write!",
                   created_at, expires_at, (expires_at <= now()) is true as "expired!", used_at, looked_at, array(
                       select w.name from connection_workspaces join workspaces w on w.id = workspace_id
                       where connection_id = c.id order by 1
                   ) as "workspaces!"
               from connections c
               where user_id = $1 and exists (select from connection_secrets where connection_id = c.id and kind <> 'code')
               order by created_at desc"#,
            actor.user.as_str(),
        );
        Ok(connections.fetch_all(&self.pool).await?)
    }

    pub async fn revoke_connection(&self, actor: &Actor, id: ConnectionId) -> Result<()> {
        actor.must_be_person()?;
        let revoked = query_scalar!(
            "delete from connections where id = $1 and user_id = $2 returning id",
            id.as_str(),
            actor.user.as_str()
        );
        revoked.fetch_optional(&self.pool).await?.map(drop).ok_or(Error::NotFound)
    }

    pub async fn share_screen(&self, actor: &Actor, id: ConnectionId, shared: bool) -> Result<()> {
        actor.must_be_person()?;
        let changed = query_scalar!(
            "update connections set sees_screen = $3 where id = $1 and user_id = $2 returning id",
            id.as_str(),
            actor.user.as_str(),
            shared,
        );
        changed.fetch_optional(&self.pool).await?.map(drop).ok_or(Error::NotFound)
    }

    /// Who is behind a secret that was presented at the address `resource`. Counts the call, in the same statement.
    pub async fn bearer(&self, secret: &str, resource: &str) -> Result<Bearer> {
        let row = query!(
            r#"with found as (
                   select c.* from connection_secrets s join connections c on c.id = connection_id
                   where hash = $1 and kind = 'access' and coalesce(resource, $2) = $2
                     and (least(s.expires_at, c.expires_at) <= now()) is not true
               ), used as (
                   update connections set used_at = now()
                   where id = (select id from found where (used_at > now() - interval '1 minute') is not true)
               ), counted as (
                   insert into call_counts as old select id, date_trunc('minute', now()), 1 from found
                   on conflict (connection_id) do update
                   set minute = excluded.minute, calls = case when old.minute = excluded.minute then old.calls + 1 else 1 end
                   returning calls
               )
               select id as "id!: ConnectionId", user_id as "user!: UserId", name as "name!", may_write as "may_write!",
                   sees_screen as "sees_screen!", sees_hidden as "sees_hidden!", client_id is not null as "signed_in!", calls,
                   (select week_start from users where id = user_id) as "week_start!", (
                       select json_agg(json_build_object('id', w.id, 'name', w.name, 'role', role) order by joined_at)
                       from connection_workspaces join members using (workspace_id, user_id)
                       join workspaces w on w.id = workspace_id where connection_id = found.id
                   ) as "memberships: Json<Vec<Membership>>"
               from found, counted"#,
            passwords::digest(secret),
            resource,
        );
        let row = row.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)?;
        if row.calls as usize > limits::CALLS_PER_MINUTE {
            return Err(Problem::TooManyCalls.into());
        }
        let reach = |Membership { id, name, role, .. }| {
            let actor = Actor::new(row.user, id, role, Surface::Mcp(row.name.clone()));
            GrantedWorkspace {
                name,
                actor: Actor {
                    may_write: actor.may_write && row.may_write,
                    week_start: weekday(row.week_start),
                    ..actor
                },
            }
        };
        Ok(Bearer {
            connection: row.id,
            access: Permissions {
                may_write: row.may_write,
                sees_screen: row.sees_screen,
                sees_hidden: row.sees_hidden,
            },
            signed_in: row.signed_in,
            workspaces: row.memberships.ok_or(Error::SignedOut)?.0.into_iter().map(reach).collect(),
        })
    }
}

pub async fn insert(
    db: &mut PgConnection,
    actor: &Actor,
    name: &str,
    access: Permissions,
    workspaces: &[WorkspaceId],
) -> Result<ConnectionId> {
    actor.must_be_person()?;
    let (id, name) = (ConnectionId::random(), text::checked_name(name)?);
    Limited::Name.check(name.chars().count(), limits::CLIENT_NAME)?;
    query!(
        "delete from connections where user_id = $1 and client_id is not null and expires_at < now()",
        actor.user.as_str()
    )
    .execute(&mut *db)
    .await?;
    let others =
        query_scalar!(r#"select count(*) as "count!" from connections where user_id = $1"#, actor.user.as_str());
    Limited::Items.check(others.fetch_one(&mut *db).await? as usize + 1, limits::CONNECTIONS)?;
    let granted = query!(
        "with connection as (insert into connections (id, user_id, name, may_write, sees_screen, sees_hidden) values ($1, $2, $3, $4, $5, $7))
         insert into connection_workspaces select $1, workspace_id, user_id from members
         where user_id = $2 and workspace_id = any($6)",
        id.as_str(),
        actor.user.as_str(),
        name,
        access.may_write,
        access.sees_screen,
        workspaces as _,
        access.sees_hidden,
    );
    let granted = granted.execute(db).await?.rows_affected() as usize;
    if granted == 0 || granted < workspaces.len() { Err(Error::NotFound) } else { Ok(id) }
}

pub async fn add_secret(db: &mut PgConnection, id: ConnectionId, kind: &str, seconds: Option<u32>) -> Result<String> {
    let secret = format!("{PREFIX}{}", passwords::random_secret());
    query!(
        "insert into connection_secrets (hash, connection_id, kind, expires_at)
         values ($1, $2, $3, now() + make_interval(secs => $4))",
        passwords::digest(&secret),
        id.as_str(),
        kind,
        seconds.map(f64::from),
    )
    .execute(db)
    .await?;
    Ok(secret)
}
