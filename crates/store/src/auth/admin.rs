//! The check that guards what only an admin may do.

use domain::{Error, Result};
use sqlx::query_scalar;

use crate::{change::Actor, db::Store};

impl Store {
    pub async fn must_be_admin(&self, actor: &Actor) -> Result<()> {
        actor.must_be_person()?;
        let is_admin = query_scalar!("select is_admin from users where id = $1", actor.user.as_str());
        if is_admin.fetch_optional(&self.pool).await?.ok_or(Error::SignedOut)? { Ok(()) } else { Err(Error::Forbidden) }
    }
}
