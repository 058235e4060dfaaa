//! A member's role, as a write sees it.

use domain::{Result, Role, UserId};
use sqlx::query_scalar;

use crate::change::Change;

impl Change<'_> {
    pub(crate) async fn role_of(&mut self, user: UserId) -> Result<Option<Role>> {
        let role = query_scalar!(
            r#"select role as "role: Role" from members where workspace_id = $1 and user_id = $2"#,
            self.workspace(),
            user.as_str()
        );
        Ok(role.fetch_optional(self.db()).await?)
    }
}
