//! Accounts, their workspaces, and the one-time code that creates the first.

use domain::{BoardRef, Error, Limited, Problem, Result, UserId, WorkspaceId, limits, text};
use serde_json::{Value, json};
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, NewNote, Role, Store, Surface, Written, boards,
    change::{Change, Subject, begin},
    notes, on_constraint, passwords,
};

const EXAMPLE_CARDS: [&[&str]; 3] =
    [&["Fix login bug", "Write release notes"], &["Review PR 42"], &["Plan Q4 roadmap"]];

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub email: String,
    pub is_admin: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub user: UserId,
    pub email: String,
    pub role: Role,
}

impl Store {
    /// A new code for creating the first account, or `None` once there is one.
    pub async fn issue_setup_code(&self) -> Result<Option<String>> {
        let code = passwords::random_secret();
        let issued =
            query!("insert into setup_codes select $1 where not exists (select from users)", passwords::digest(&code))
                .execute(&self.pool)
                .await?;
        Ok((issued.rows_affected() == 1).then_some(code))
    }

    pub async fn needs_setup(&self) -> Result<bool> {
        Ok(query_scalar!(r#"select not exists (select from users) as "needed!""#).fetch_one(&self.pool).await?)
    }

    /// Creates the admin, with the example board.
    pub async fn set_up(&self, code: &str, email: &str, password: &str) -> Result<Actor> {
        self.create_account(email, password, Some(code)).await
    }

    /// Creates an account with an empty workspace.
    pub async fn add_account(&self, email: &str, password: &str) -> Result<Actor> {
        self.create_account(email, password, None).await
    }

    async fn create_account(&self, email: &str, password: &str, setup_code: Option<&str>) -> Result<Actor> {
        let email = checked_email(email)?;
        let password_hash = passwords::hash(password).await?;
        let surface = if setup_code.is_some() { Surface::App } else { Surface::Command };
        let actor = Actor::new(UserId::random(), WorkspaceId::random(), Role::Owner, surface);

        let mut transaction = self.pool.begin().await?;
        // Two first accounts must not both become the admin.
        query!("lock table setup_codes").execute(&mut *transaction).await?;
        let codes = query_scalar!("delete from setup_codes returning code_hash").fetch_all(&mut *transaction).await?;
        if setup_code.is_some_and(|code| !codes.contains(&passwords::digest(code))) {
            return Err(Problem::BadSetupCode.into());
        }
        query!(
            "with account as (
                 insert into users (id, email, email_key, password_hash, is_admin)
                 values ($1, $2, $3, $4, not exists (select from users))
             ), workspace as (
                 insert into workspaces (id, name) values ($5, 'Personal')
             ), counter as (
                 insert into change_counters (workspace_id) values ($5)
             )
             insert into members (workspace_id, user_id, role) values ($5, $1, 'owner')",
            actor.user.as_str(),
            email,
            text::name_key(&email),
            password_hash,
            actor.workspace.as_str(),
        )
        .execute(&mut *transaction)
        .await
        .map_err(on_constraint("email_is_unique", Problem::EmailTaken))?;

        furnish(Change::take_counter(self, transaction, &actor, "create_workspace").await?, setup_code.is_some())
            .await?;
        Ok(actor)
    }

    pub async fn account(&self, actor: &Actor) -> Result<Account> {
        query_as!(Account, "select email, is_admin from users where id = $1", actor.user.as_str())
            .fetch_optional(&self.pool)
            .await?
            .ok_or(Error::SignedOut)
    }

    pub async fn must_be_admin(&self, actor: &Actor) -> Result<()> {
        actor.must_be_person()?;
        if self.account(actor).await?.is_admin { Ok(()) } else { Err(Error::Forbidden) }
    }

    pub async fn workspace_name(&self, actor: &Actor) -> Result<String> {
        Ok(query_scalar!("select name from workspaces where id = $1", actor.workspace.as_str())
            .fetch_one(&self.pool)
            .await?)
    }

    /// Of the actor's workspace, in the order in which they joined.
    pub async fn members(&self, actor: &Actor) -> Result<Vec<Member>> {
        let members = query_as!(
            Member,
            r#"select id as "user: UserId", email, role as "role: Role" from members join users on id = user_id
               where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
               order by joined_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        Ok(members.fetch_all(&self.pool).await?)
    }

    /// Every workspace that the person belongs to, with its name, in the order in which they joined.
    pub async fn workspaces(&self, actor: &Actor) -> Result<Vec<(WorkspaceId, String)>> {
        actor.must_be_person()?;
        let rows = query!(
            r#"select id as "id: WorkspaceId", name from members join workspaces on id = workspace_id
               where user_id = $1 and not is_scratch order by joined_at"#,
            actor.user.as_str(),
        );
        Ok(rows.fetch_all(&self.pool).await?.into_iter().map(|row| (row.id, row.name)).collect())
    }

    /// Acts as that account in its first workspace. For commands, whose caller has the database anyway.
    pub async fn actor_for_email(&self, email: &str) -> Result<Actor> {
        let row = query!(
            r#"select user_id as "user: UserId", workspace_id as "workspace: WorkspaceId", role as "role: Role"
               from users join members on user_id = id
               where email_key = $1 order by joined_at limit 1"#,
            text::name_key(email),
        )
        .fetch_optional(&self.pool)
        .await?
        .ok_or(Error::NotFound)?;
        Ok(Actor::new(row.user, row.workspace, row.role, Surface::Command))
    }

    /// Only an owner adds members.
    pub async fn add_member(&self, actor: &Actor, user: UserId, role: Role) -> Result<Written<()>> {
        if actor.role != Role::Owner || actor.is_ai() {
            return Err(Error::Forbidden);
        }
        let mut change = begin!(self, actor, "add_member");
        let role = query_scalar!(
            "insert into members (workspace_id, user_id, role) values ($1, $2, $3) returning role",
            actor.workspace.as_str(),
            user.as_str(),
            role as Role,
        )
        .fetch_one(change.db())
        .await
        .map_err(on_constraint("members_pkey", Error::Conflict))?;
        change.record(Subject::Member(user), "role", Value::Null, json!(role));
        change.commit(()).await
    }
}

/// Gives a new workspace its board, and commits it.
pub(crate) async fn furnish(mut change: Change<'_>, with_examples: bool) -> Result<()> {
    let columns = boards::add_columns(&mut change, BoardRef::Workspace, &[]).await?;
    for (column, titles) in columns.into_iter().zip(EXAMPLE_CARDS).filter(|_| with_examples) {
        for title in titles {
            notes::create(&mut change, NewNote::card(title, column)).await?;
        }
    }
    change.commit(()).await.map(drop)
}

fn checked_email(email: &str) -> Result<String> {
    let email = email.trim();
    Limited::Text.check(email.chars().count(), limits::EMAIL)?;
    let plausible =
        email.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty() && !host.contains('@'));
    if !plausible || email.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err(Problem::BadEmail.into());
    }
    Ok(email.to_owned())
}
