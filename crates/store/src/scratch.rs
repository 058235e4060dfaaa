//! Workspaces that exist only while a model is being tried.

use domain::{Result, WorkspaceId};
use sqlx::query;

use crate::{Actor, Role, Store, Surface, accounts, change::Change};

impl Store {
    /// The admin as the owner of a new workspace, with the example cards if `example` is set.
    pub async fn scratch_workspace(&self, admin: &Actor, example: bool) -> Result<Actor> {
        self.must_be_admin(admin).await?;
        let actor = Actor::new(admin.user, WorkspaceId::random(), Role::Owner, Surface::App);
        let mut transaction = self.pool.begin().await?;
        // A process that died may have left one behind.
        query!("delete from workspaces where is_scratch and created_at < now() - interval '1 day'")
            .execute(&mut *transaction)
            .await?;
        query!(
            "with workspace as (
                 insert into workspaces (id, name, is_scratch) values ($1, 'Personal', true)
             ), counter as (
                 insert into change_counters (workspace_id) values ($1)
             )
             insert into members (workspace_id, user_id, role) values ($1, $2, 'owner')",
            actor.workspace.as_str(),
            actor.user.as_str(),
        )
        .execute(&mut *transaction)
        .await?;
        accounts::furnish(Change::take_counter(self, transaction, &actor, "create_workspace").await?, example).await?;
        Ok(actor)
    }

    pub async fn discard_scratch(&self, actor: &Actor) -> Result<()> {
        query!("delete from workspaces where id = $1 and is_scratch", actor.workspace.as_str())
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
