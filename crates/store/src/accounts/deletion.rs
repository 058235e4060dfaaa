//! Deletes an account, and the workspaces that nobody else is in. What it wrote in shared ones stays, without its name.

use domain::{Error, Problem, Result, Role, UserId, WorkspaceId};
use sqlx::{PgExecutor, query, query_as};

use super::admin::keep_another_admin;
use crate::{
    change::{Actor, Surface},
    db::{Store, Topic},
};

/// A workspace that the person shares with others.
struct Team {
    id: WorkspaceId,
    name: String,
    role: Role,
    /// The other member who would take over: the longest-standing one with the highest role.
    successor: UserId,
    successor_role: Role,
}

impl Store {
    /// Refused while the account is the last owner of a workspace that has other members.
    pub async fn delete_own_account(&self, actor: &Actor, password: &str) -> Result<()> {
        self.confirm(actor, password).await?;
        match teams(&self.pool, actor.user).await?.into_iter().find(|team| team.successor_role != Role::Owner) {
            Some(team) => Err(Problem::LastOwner(team.name).into()),
            None => self.close_account(actor.user).await,
        }
    }

    /// In each workspace whose last owner it was, the longest-standing editor becomes the owner, or else a viewer does.
    pub async fn delete_account(&self, admin: &Actor, user: UserId) -> Result<()> {
        self.must_be_admin(admin).await?;
        self.close_account(user).await
    }

    async fn close_account(&self, user: UserId) -> Result<()> {
        keep_another_admin(&mut *self.pool.acquire().await?, user).await?;
        for team in teams(&self.pool, user).await? {
            let actor = Actor::new(user, team.id, team.role, Surface::App);
            if team.successor_role != Role::Owner {
                self.set_role(&actor, team.successor, Role::Owner).await?;
            }
            self.leave_workspace(&actor).await?;
        }
        let mut transaction = self.pool.begin().await?;
        keep_another_admin(&mut transaction, user).await?;
        // The lock keeps anybody from joining these workspaces before they are deleted.
        query!(
            "select id from members join workspaces w on id = workspace_id where user_id = $1 for update of w",
            user.as_str()
        )
        .fetch_all(&mut *transaction)
        .await?;
        if !teams(&mut *transaction, user).await?.is_empty() {
            return Err(Error::Conflict);
        }
        query!(
            "delete from workspaces where id in (select workspace_id from members where user_id = $1)",
            user.as_str()
        )
        .execute(&mut *transaction)
        .await?;
        query!("delete from users where id = $1", user.as_str()).execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.notify(Topic::Person(user), 0).await;
        Ok(())
    }
}

async fn teams(db: impl PgExecutor<'_>, user: UserId) -> Result<Vec<Team>> {
    let teams = query_as!(
        Team,
        r#"select distinct on (id) id as "id: WorkspaceId", name, own.role as "role: Role",
               other.user_id as "successor: UserId", other.role as "successor_role: Role"
           from members own join members other using (workspace_id) join workspaces on id = workspace_id
           where own.user_id = $1 and other.user_id <> $1
           order by id, other.role <> 'owner', other.role <> 'editor', other.joined_at"#,
        user.as_str(),
    );
    Ok(teams.fetch_all(db).await?)
}
