//! A workspace's property definitions.

use domain::{Property, PropertyId, PropertyKind, Result};
use sqlx::{PgExecutor, query_as};

use crate::{change::Actor, db::Store};

impl Store {
    pub async fn properties(&self, actor: &Actor) -> Result<Vec<Property>> {
        all_properties(&self.pool, actor).await
    }
}

pub(crate) async fn all_properties(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<Property>> {
    let properties = query_as!(
        Property,
        r#"select id as "id: PropertyId", name, kind as "kind: PropertyKind", options from properties
           where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by name_key"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
    );
    Ok(properties.fetch_all(db).await?)
}
