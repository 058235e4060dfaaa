//! A workspace's property definitions.

use domain::{Property, PropertyId, PropertyKind, Result};
use sqlx::{PgExecutor, query, types::Json};

use crate::{change::Actor, db::Store};

impl Store {
    pub async fn properties(&self, actor: &Actor) -> Result<Vec<Property>> {
        all_properties(&self.pool, actor).await
    }
}

pub(crate) async fn all_properties(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<Property>> {
    let properties = query!(
        r#"select id as "id: PropertyId", name, kind as "kind: PropertyKind", options, due,
                  colors as "colors: Json<Vec<(String, String)>>" from properties
           where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by name_key"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
    );
    let properties = properties.fetch_all(db).await?.into_iter();
    Ok(properties
        .map(|it| Property { colors: it.colors.0, due: it.due, ..Property::new(it.id, it.name, it.kind, it.options) })
        .collect())
}
