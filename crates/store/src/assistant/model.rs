//! The model that an admin chose for the whole server. Its key arrives here already encrypted.

use domain::{ModelChoice, Provider, Result, ToolMode};
use sqlx::query;

use crate::{change::Actor, db::Store};

#[derive(Clone, PartialEq)]
pub struct StoredModel {
    pub choice: ModelChoice,
    pub sealed_key: Option<Vec<u8>>,
}

impl Store {
    pub async fn model(&self) -> Result<Option<StoredModel>> {
        let row = query!(
            r#"select provider as "provider: Provider", base_url, name, tool_mode as "tool_mode: ToolMode", sealed_key from model"#
        );
        Ok(row.fetch_optional(&self.pool).await?.map(|row| StoredModel {
            choice: ModelChoice {
                provider: row.provider,
                base_url: row.base_url,
                name: row.name,
                tool_mode: row.tool_mode,
            },
            sealed_key: row.sealed_key,
        }))
    }

    pub async fn set_model(&self, admin: &Actor, StoredModel { choice, sealed_key }: &StoredModel) -> Result<()> {
        self.must_be_admin(admin).await?;
        query!(
            "insert into model (provider, base_url, name, tool_mode, sealed_key) values ($1, $2, $3, $4, $5)
             on conflict (only_row) do update set provider = $1, base_url = $2, name = $3, tool_mode = $4, sealed_key = $5",
            choice.provider as Provider,
            choice.base_url,
            choice.name,
            choice.tool_mode as ToolMode,
            sealed_key.as_deref(),
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn remove_model(&self, admin: &Actor) -> Result<()> {
        self.must_be_admin(admin).await?;
        query!("delete from model").execute(&self.pool).await?;
        Ok(())
    }
}
