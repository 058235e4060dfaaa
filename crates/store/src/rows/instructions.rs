//! A workspace's standing instructions for models.

use domain::{Error, Result, Role};
use sqlx::{query, query_scalar};

use crate::change::{Change, Diff, Entry, WorkspaceField};

pub(crate) async fn current(change: &mut Change<'_>) -> Result<String> {
    let stored = query_scalar!("select instructions from workspaces where id = $1", change.workspace());
    Ok(stored.fetch_one(change.db()).await?)
}

/// Sets the instructions. Only an owner may, and never through a model.
pub(crate) async fn put(change: &mut Change<'_>, instructions: &str) -> Result<()> {
    change.actor.must_be_person()?;
    if change.role_of(change.actor.user).await? != Some(Role::Owner) {
        return Err(Error::Forbidden);
    }
    let before = current(change).await?;
    query!("update workspaces set instructions = $2 where id = $1", change.workspace(), instructions)
        .execute(change.db())
        .await?;
    change.record(Entry::Workspace(
        change.actor.workspace,
        WorkspaceField::Instructions(Diff::new(before, instructions.to_owned())),
    ));
    Ok(())
}
