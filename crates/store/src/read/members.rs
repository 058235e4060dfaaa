//! A workspace's members.

use domain::{Member, Person, Result, Role, UserId};
use sqlx::{PgExecutor, query};

use crate::{change::Actor, db::Store};

impl Store {
    /// The members of the actor's workspace, in the order in which they joined.
    pub async fn members(&self, actor: &Actor) -> Result<Vec<Member>> {
        all_members(&self.pool, actor).await
    }
}

pub(crate) async fn all_members(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<Member>> {
    let rows = query!(
        r#"select id as "id: UserId", name, email, role as "role: Role" from members join users on id = user_id
           where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by joined_at"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
    );
    let rows = rows.fetch_all(db).await?.into_iter();
    Ok(rows
        .map(|row| Member { person: Person { id: row.id, name: row.name, email: row.email }, role: row.role })
        .collect())
}
