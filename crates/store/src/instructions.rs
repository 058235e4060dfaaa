//! What models are told to do and allowed to do: standing instructions, and each person's mode.

use domain::{AssistantMode, Error, Instructions, Limited, Result, limits, text};
use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, Role, Store, Written,
    change::{Change, Subject, begin},
};

impl Store {
    pub async fn instructions(&self, actor: &Actor) -> Result<Instructions> {
        let instructions = query_as!(
            Instructions,
            "select u.instructions as own, w.instructions as workspace
             from members join users u on u.id = user_id join workspaces w on w.id = workspace_id
             where workspace_id = $1 and user_id = $2",
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        instructions.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)
    }

    pub async fn assistant_mode(&self, actor: &Actor) -> Result<AssistantMode> {
        let mode = query_scalar!(
            r#"select assistant_mode as "mode: AssistantMode" from users where id = $1"#,
            actor.user.as_str()
        );
        mode.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)
    }

    pub async fn set_assistant_mode(&self, actor: &Actor, mode: AssistantMode) -> Result<()> {
        actor.must_be_person()?;
        query!("update users set assistant_mode = $2 where id = $1", actor.user.as_str(), mode as AssistantMode)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    /// They are private, and hold in each of the person's workspaces.
    pub async fn set_own_instructions(&self, actor: &Actor, instructions: &str) -> Result<()> {
        actor.must_be_person()?;
        query!("update users set instructions = $2 where id = $1", actor.user.as_str(), checked(instructions)?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn set_workspace_instructions(&self, actor: &Actor, instructions: &str) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "set_instructions");
        put(&mut change, &checked(instructions)?).await?;
        change.commit(()).await
    }
}

pub(crate) async fn current(change: &mut Change<'_>) -> Result<String> {
    let stored = query_scalar!("select instructions from workspaces where id = $1", change.workspace());
    Ok(stored.fetch_one(change.db()).await?)
}

/// Only an owner may, and only in person.
pub(crate) async fn put(change: &mut Change<'_>, instructions: &str) -> Result<()> {
    change.actor.must_be_person()?;
    if change.role_of(change.actor.user).await? != Some(Role::Owner) {
        return Err(Error::Forbidden);
    }
    let before = current(change).await?;
    query!("update workspaces set instructions = $2 where id = $1", change.workspace(), instructions)
        .execute(change.db())
        .await?;
    change.record(Subject::Workspace(change.actor.workspace), "instructions", json!(before), json!(instructions));
    Ok(())
}

fn checked(instructions: &str) -> Result<String> {
    let instructions = text::storable(instructions.trim()).replace("\r\n", "\n");
    Limited::Text.check(instructions.chars().count(), limits::INSTRUCTIONS)?;
    Ok(instructions)
}
