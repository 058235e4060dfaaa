//! What models are told to do and allowed to do: standing instructions, and each person's mode.

use domain::{AssistantMode, Error, Instructions, Limited, Result, limits, text};
use sqlx::{query, query_as, query_scalar};

use crate::{
    change::{Actor, Written, begin},
    db::Store,
    rows::instructions,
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

    /// A person's own instructions are private, and apply in all their workspaces.
    pub async fn set_own_instructions(&self, actor: &Actor, instructions: &str) -> Result<()> {
        actor.must_be_person()?;
        query!("update users set instructions = $2 where id = $1", actor.user.as_str(), checked(instructions)?)
            .execute(&self.pool)
            .await?;
        Ok(())
    }

    pub async fn set_workspace_instructions(&self, actor: &Actor, instructions: &str) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "set_instructions");
        instructions::put(&mut change, &checked(instructions)?).await?;
        change.commit(()).await
    }
}

fn checked(instructions: &str) -> Result<String> {
    let instructions = text::storable(instructions.trim()).replace("\r\n", "\n");
    Limited::Text.check(instructions.chars().count(), limits::INSTRUCTIONS)?;
    Ok(instructions)
}
