//! Who is in a workspace, in which role. It always has an owner.

use domain::{Error, Limited, Member, Person, Problem, Result, Role, TurnId, UserId, limits};
use serde_json::json;
use sqlx::{PgExecutor, query, query_scalar};

use crate::{
    Actor, STOP, Store, assignees,
    change::{Change, Subject},
    hints::Topic,
};

impl Store {
    /// Of the actor's workspace, in the order in which they joined.
    pub async fn members(&self, actor: &Actor) -> Result<Vec<Member>> {
        all(&self.pool, actor).await
    }

    pub async fn set_role(&self, actor: &Actor, user: UserId, role: Role) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "update_member").await?;
        put(&mut change, user, Some(role)).await?;
        change.commit(()).await.map(drop)
    }

    /// Makes that member an owner, and the actor an editor.
    pub async fn transfer_ownership(&self, actor: &Actor, user: UserId) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "update_member").await?;
        put(&mut change, user, Some(Role::Owner)).await?;
        put(&mut change, actor.user, Some(Role::Editor)).await?;
        change.commit(()).await.map(drop)
    }

    pub async fn remove_member(&self, actor: &Actor, user: UserId) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "remove_member").await?;
        put(&mut change, user, None).await?;
        change.commit(()).await.map(drop)
    }

    pub async fn leave_workspace(&self, actor: &Actor) -> Result<()> {
        actor.must_be_person()?;
        let mut change = Change::take_counter(self, self.pool.begin().await?, actor, Change::LEAVING).await?;
        put(&mut change, actor.user, None).await?;
        change.commit(()).await.map(drop)
    }
}

impl Change<'_> {
    pub async fn role_of(&mut self, user: UserId) -> Result<Option<Role>> {
        let role = query_scalar!(
            r#"select role as "role: Role" from members where workspace_id = $1 and user_id = $2"#,
            self.workspace(),
            user.as_str()
        );
        Ok(role.fetch_optional(self.db()).await?)
    }
}

pub(crate) async fn all(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<Member>> {
    let rows = query!(
        r#"select id as "id: UserId", name, email, role as "role: Role" from members join users on id = user_id
           where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by joined_at"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
    );
    let rows = rows.fetch_all(db).await?.into_iter();
    Ok(rows
        .map(|row| Member { person: Person { id: row.id, name: row.name, email: row.email }, role: row.role })
        .collect())
}

/// Logs that the actor, whose row is new, has come.
pub(super) async fn welcome(change: &mut Change<'_>) -> Result<()> {
    let actor = change.actor;
    Limited::Items.check(all(change.db(), actor).await?.len(), limits::MEMBERS)?;
    change.record(Subject::Member(actor.user), "role", json!(null), json!(actor.role));
    change.hint(Topic::Person(actor.user), 0);
    Ok(())
}

/// Changes a member's role, or removes them. What they may no longer do ends with it.
async fn put(change: &mut Change<'_>, user: UserId, role: Option<Role>) -> Result<()> {
    let before = change.role_of(user).await?.ok_or(Error::NotFound)?;
    change.record(Subject::Member(user), "role", json!(before), json!(role));
    change.hint(Topic::Person(user), 0);
    if let Some(role) = role {
        query!(
            "with invited as (delete from invitations where workspace_id = $1 and user_id = $2 and $3 <> 'owner'),
                  shared as (delete from shares where workspace_id = $1 and user_id = $2 and $3 = 'viewer')
             update members set role = $3 where workspace_id = $1 and user_id = $2",
            change.workspace(),
            user.as_str(),
            role as Role,
        )
        .execute(change.db())
        .await?;
    } else {
        assignees::unassign_everywhere(change, user).await?;
        shut_out(change, user).await?;
    }
    let owner =
        query!("select user_id from members where workspace_id = $1 and role = 'owner' limit 1", change.workspace());
    match owner.fetch_optional(change.db()).await? {
        Some(_) => Ok(()),
        None => Err(Problem::LastOwner(super::name_of(change).await?).into()),
    }
}

/// Ends a membership and its running turns, uploads, tokens and grants. Conversations stay, in case the person returns.
pub(super) async fn shut_out(change: &mut Change<'_>, user: UserId) -> Result<()> {
    let turns = query_scalar!(
        r#"with clients as (
               delete from connections c where user_id = $2
                 and not exists (select from connection_workspaces where connection_id = c.id and workspace_id <> $1)
           ), uploaded as (
               delete from files where workspace_id = $1 and id in (select file_id from uploads where user_id = $2)
           ), screen as (
               delete from screens where workspace_id = $1 and user_id = $2
           )
           update turns set stop_requested = true from conversations c
           where c.id = conversation_id and workspace_id = $1 and user_id = $2 and ending is null returning turns.id as "id: TurnId""#,
        change.workspace(),
        user.as_str(),
    );
    turns.fetch_all(change.db()).await?.into_iter().for_each(|turn| change.hint(Topic::Turn(turn), STOP));
    query!("delete from members where workspace_id = $1 and user_id = $2", change.workspace(), user.as_str())
        .execute(change.db())
        .await?;
    Ok(())
}
