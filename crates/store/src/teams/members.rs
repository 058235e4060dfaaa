//! Who is in a workspace, in which role. It always has an owner.

use domain::{Error, Limited, Problem, Result, Role, TurnId, UserId, limits};
use sqlx::{query, query_scalar};

use crate::{
    change::{Actor, Change, Diff, Entry, MemberField},
    db::{STOP, Store, Topic},
    read::all_members,
    rows::assignees,
};

impl Store {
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

/// Logs that the actor has joined. The caller has inserted their row.
pub(crate) async fn record_joining(change: &mut Change<'_>) -> Result<()> {
    let actor = change.actor;
    Limited::Items.check(all_members(change.db(), actor).await?.len(), limits::MEMBERS)?;
    change.record(Entry::Member(actor.user, MemberField::Role(Diff::added(actor.role))));
    change.notify_on_commit(Topic::Person(actor.user), 0);
    Ok(())
}

/// Changes a member's role, or removes them. What they may no longer do ends with it.
pub(super) async fn put(change: &mut Change<'_>, user: UserId, role: Option<Role>) -> Result<()> {
    let before = change.role_of(user).await?.ok_or(Error::NotFound)?;
    change.record(Entry::Member(user, MemberField::Role(Diff::new(Some(before), role))));
    change.notify_on_commit(Topic::Person(user), 0);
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
        revoke_access(change, user).await?;
    }
    let owner =
        query!("select user_id from members where workspace_id = $1 and role = 'owner' limit 1", change.workspace());
    match owner.fetch_optional(change.db()).await? {
        Some(_) => Ok(()),
        None => Err(Problem::LastOwner(workspace_name_in(change).await?).into()),
    }
}

/// Ends a membership and its running turns, uploads, tokens and grants. Conversations stay, in case the person returns.
pub(crate) async fn revoke_access(change: &mut Change<'_>, user: UserId) -> Result<()> {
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
    turns.fetch_all(change.db()).await?.into_iter().for_each(|turn| change.notify_on_commit(Topic::Turn(turn), STOP));
    query!("delete from members where workspace_id = $1 and user_id = $2", change.workspace(), user.as_str())
        .execute(change.db())
        .await?;
    Ok(())
}

impl Store {
    /// Begins a change that only an owner may make. The role is read under the counter's lock, so two owners cannot
    /// remove each other at once.
    pub(super) async fn begin_as_owner<'a>(&'a self, actor: &'a Actor, action: &'static str) -> Result<Change<'a>> {
        actor.must_be_person()?;
        let mut change = self.begin_change(actor, action).await?;
        if change.role_of(actor.user).await? == Some(Role::Owner) { Ok(change) } else { Err(Error::Forbidden) }
    }
}

pub async fn workspace_name_in(change: &mut Change<'_>) -> Result<String> {
    Ok(query_scalar!("select name from workspaces where id = $1", change.workspace()).fetch_one(change.db()).await?)
}
