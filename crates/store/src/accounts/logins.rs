//! Signing in and out. A login is a row, so it holds across restarts and processes.

use domain::{Device, Error, FileId, NoteId, Problem, Result, Role, UserId, WorkspaceId, text};
use sqlx::{query, query_as};

use crate::{
    auth::{passwords, rate_limit::Visitor},
    change::{Actor, Surface, weekday},
    db::{Store, Topic},
};

/// A login ends after this many days without use.
pub const LOGIN_DAYS: i32 = 90;

/// Who is behind a cookie, in one of their workspaces.
#[derive(Clone, Debug, PartialEq)]
pub struct Login {
    pub actor: Actor,
    pub is_admin: bool,
    pub language: Option<String>,
}

/// Clues to which workspace a request is about. The first one that the person belongs to wins, or else their oldest
/// workspace.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorkspaceHints {
    pub note: Option<NoteId>,
    pub file: Option<FileId>,
    pub workspace: Option<WorkspaceId>,
}

impl Store {
    /// Returns the token for the cookie. Attempts count whether or not the account exists, so a refusal reveals nothing.
    pub async fn sign_in(&self, email: &str, password: &str, visitor: &Visitor) -> Result<String> {
        let (key, network) = (text::name_key(email), visitor.network());
        // The narrowest first, so that one address cannot lock an account's owner out.
        let counts =
            [(format!("pair {network} {key}"), 10), (format!("network {network}"), 100), (format!("email {key}"), 100)];
        for (key, most) in &counts {
            self.count_under(key, *most).await?;
        }
        let found = query!(r#"select id as "id: UserId", password_hash from users where email_key = $1"#, key);
        let (user, stored) = found.fetch_optional(&self.pool).await?.map(|row| (row.id, row.password_hash)).unzip();
        let is_right = passwords::verify(password, stored.flatten()).await?;
        let user = user.filter(|_| is_right).ok_or(Problem::WrongPassword)?;
        for (key, _) in &counts {
            self.uncount(key).await?;
        }
        self.begin_login(user, visitor).await
    }

    /// For somebody who has just proved who they are. Returns the token for the cookie.
    pub async fn begin_login(&self, user: UserId, visitor: &Visitor) -> Result<String> {
        let token = passwords::random_secret();
        query!(
            "with expired as (delete from logins where user_id = $2 and expires_at < now())
             insert into logins (token_hash, user_id, expires_at, agent, address)
             values ($1, $2, now() + make_interval(days => $3), $4, $5)",
            passwords::digest(&token),
            user.as_str(),
            LOGIN_DAYS,
            visitor.agent,
            visitor.address.to_canonical().to_string(),
        )
        .execute(&self.pool)
        .await?;
        Ok(token)
    }

    pub async fn sign_out(&self, token: &str) -> Result<()> {
        let ended = query!(
            r#"with ended as (delete from logins where token_hash = $1 returning user_id),
                    unseen as (delete from screens where user_id = (select user_id from ended))
               select user_id as "user: UserId" from ended"#,
            passwords::digest(token)
        );
        if let Some(ended) = ended.fetch_optional(&self.pool).await? {
            self.notify(Topic::Person(ended.user), 0).await;
        }
        Ok(())
    }

    /// Finds who is behind a cookie's token, and extends the login at most every ten minutes.
    pub async fn login(&self, token: &str, wanted: WorkspaceHints) -> Result<Login> {
        if token.is_empty() {
            return Err(Error::SignedOut);
        }
        loop {
            let row = query!(
                r#"with extended as (
                       update logins set expires_at = now() + make_interval(days => $2), used_at = now()
                       where token_hash = $1 and expires_at > now() and used_at < now() - interval '10 minutes'
                   )
                   select u.id as "user: UserId", is_admin, language, week_start,
                       w.id as "workspace?: WorkspaceId", role as "role?: Role"
                   from logins l join users u on u.id = l.user_id
                       left join (members m join workspaces w on w.id = workspace_id and not is_scratch) on m.user_id = u.id
                   where token_hash = $1 and expires_at > now()
                   order by array_position(array[
                       (select workspace_id from notes where id = $3), (select workspace_id from files where id = $4), $5
                   ], w.id), joined_at limit 1"#,
                passwords::digest(token),
                LOGIN_DAYS,
                wanted.note as _,
                wanted.file as _,
                wanted.workspace as _,
            );
            let row = row.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)?;
            let (Some(workspace), Some(role)) = (row.workspace, row.role) else {
                self.ensure_workspace(row.user).await?;
                continue;
            };
            let actor =
                Actor { week_start: weekday(row.week_start), ..Actor::new(row.user, workspace, role, Surface::App) };
            return Ok(Login { actor, is_admin: row.is_admin, language: row.language });
        }
    }

    /// The actor's logins: the one with `token`, then the latest used.
    pub async fn devices(&self, actor: &Actor, token: &str) -> Result<Vec<Device>> {
        let devices = query_as!(
            Device,
            r#"select id, agent, address, used_at, token_hash = $2 as "is_this!" from logins
               where user_id = $1 and expires_at > now() order by token_hash <> $2, used_at desc"#,
            actor.user.as_str(),
            passwords::digest(token),
        );
        Ok(devices.fetch_all(&self.pool).await?)
    }

    /// Ends one of the actor's logins, or all of them, but never the one with `token`.
    pub async fn end_logins(&self, actor: &Actor, only: Option<i64>, token: &str) -> Result<()> {
        actor.must_be_person()?;
        query!(
            "delete from logins where user_id = $1 and id = coalesce($2, id) and token_hash <> $3",
            actor.user.as_str(),
            only,
            passwords::digest(token),
        )
        .execute(&self.pool)
        .await?;
        self.notify(Topic::Person(actor.user), 0).await;
        Ok(())
    }
}
