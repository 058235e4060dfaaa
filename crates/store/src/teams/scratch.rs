//! Workspaces that exist only while a model is being tried.

use domain::{Result, Role, WorkspaceId};
use sqlx::query;

use super::workspaces::{FirstNames, NewWorkspace, create};
use crate::{
    change::{Actor, Surface},
    db::Store,
};

impl Store {
    /// The admin as the owner of a new workspace, with the example cards if `example` is set.
    pub async fn scratch_workspace(&self, admin: &Actor, example: bool) -> Result<Actor> {
        self.must_be_admin(admin).await?;
        let actor = Actor::new(admin.user, WorkspaceId::random(), Role::Owner, Surface::App);
        // A process that died may have left one behind.
        query!("delete from workspaces where is_scratch and created_at < now() - interval '1 day'")
            .execute(&self.pool)
            .await?;
        create(
            self,
            self.pool.begin().await?,
            &actor,
            NewWorkspace { is_scratch: true, ..FirstNames::default().workspace(example) },
        )
        .await?;
        Ok(actor)
    }

    pub async fn discard_scratch(&self, actor: &Actor) -> Result<()> {
        query!("delete from workspaces where id = $1 and is_scratch", actor.workspace.as_str())
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
