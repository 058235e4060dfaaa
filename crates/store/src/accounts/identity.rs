//! An identity at a single sign-on provider.

use domain::{Error, Result, UserId, text};
use sqlx::{PgConnection, query};

/// What a provider has signed.
#[derive(Clone, Debug)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    pub email: String,
    pub email_is_verified: bool,
    pub name: String,
}

impl Identity {
    /// Links the identity to an account. It is a conflict if another account has it.
    pub(crate) async fn attach(&self, db: &mut PgConnection, user: UserId) -> Result<()> {
        let attached = query!(
            "insert into identities as old values ($1, $2, $3)
             on conflict (issuer, subject) do update set user_id = $3 where old.user_id = $3",
            self.issuer,
            text::storable(&self.subject),
            user.as_str(),
        );
        if attached.execute(db).await?.rows_affected() == 0 { Err(Error::Conflict) } else { Ok(()) }
    }
}
