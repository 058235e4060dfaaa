//! Creating accounts: with the set-up code, by command, or by signing up.

use domain::{Error, Problem, Result, Role, SignUp, UserId, WorkspaceId, limits, text};
use sqlx::{PgConnection, query, query_scalar};

use super::identity::Identity;
use crate::{
    auth::{
        email::checked_email,
        passwords,
        rate_limit::{Attempt, Visitor},
    },
    change::{Actor, Surface},
    db::{Store, on_constraint},
    teams::{
        invitations,
        workspaces::{self, FirstNames},
    },
};

/// What a person gives to create an account.
#[derive(Clone, Copy)]
pub struct Applicant<'a> {
    /// If it is empty, the name is taken from the email address.
    pub name: &'a str,
    pub email: &'a str,
    pub password: &'a str,
}

/// An account that has been checked, and is not stored yet.
pub struct NewAccount {
    name: String,
    email: String,
    password_hash: Option<String>,
    is_vouched: bool,
}

impl Store {
    /// A new code for creating the first account, or `None` once there is one.
    pub async fn issue_setup_code(&self) -> Result<Option<String>> {
        let code = passwords::random_secret();
        let issued =
            query!("insert into setup_codes select $1 where not exists (select from users)", passwords::digest(&code))
                .execute(&self.pool)
                .await?;
        Ok((issued.rows_affected() == 1).then_some(code))
    }

    pub async fn needs_setup(&self) -> Result<bool> {
        Ok(query_scalar!(r#"select not exists (select from users) as "needed!""#).fetch_one(&self.pool).await?)
    }

    /// Creates the admin, with the example board.
    pub async fn set_up(&self, code: &str, email: &str, password: &str, names: &FirstNames) -> Result<Actor> {
        self.create_account(email, password, Some(code), names).await
    }

    /// Creates an account with an empty workspace.
    pub async fn add_account(&self, email: &str, password: &str) -> Result<Actor> {
        self.create_account(email, password, None, &FirstNames::default()).await
    }

    async fn create_account(
        &self,
        email: &str,
        password: &str,
        setup_code: Option<&str>,
        names: &FirstNames,
    ) -> Result<Actor> {
        let account = NewAccount::new("", email, Some(password), true).await?;
        let mut transaction = self.pool.begin().await?;
        // Two first accounts must not both become the admin.
        query!("lock table setup_codes").execute(&mut *transaction).await?;
        let codes = query_scalar!("delete from setup_codes returning code_hash").fetch_all(&mut *transaction).await?;
        if setup_code.is_some_and(|code| !codes.contains(&passwords::digest(code))) {
            return Err(Problem::BadSetupCode.into());
        }
        let surface = if setup_code.is_some() { Surface::App } else { Surface::Command };
        let actor = Actor::new(account.insert(&mut transaction).await?, WorkspaceId::random(), Role::Owner, surface);
        workspaces::create(self, transaction, &actor, names.workspace(setup_code.is_some())).await?;
        Ok(actor)
    }

    /// With an invitation, the account starts in that workspace and has no other.
    pub async fn sign_up(
        &self,
        applicant: Applicant<'_>,
        invitation: Option<&str>,
        visitor: &Visitor,
        names: &FirstNames,
    ) -> Result<Actor> {
        self.count(Attempt::SignUp, visitor).await?;
        self.check_admission(&[SignUp::Open], invitation, visitor).await?;
        let Applicant { name, email, password } = applicant;
        self.admit(NewAccount::new(name, email, Some(password), false).await?, None, invitation, names).await
    }

    /// An admin's invitation admits anybody. Otherwise the setting must be one of `enough`.
    pub(super) async fn check_admission(
        &self,
        enough: &[SignUp],
        invitation: Option<&str>,
        visitor: &Visitor,
    ) -> Result<()> {
        let is_invited = match invitation {
            Some(code) => self.offer(code, None, visitor).await?.admits,
            None => false,
        };
        if is_invited || enough.contains(&self.admissions().await?.sign_up) {
            Ok(())
        } else {
            Err(Problem::SignUpClosed.into())
        }
    }

    pub(super) async fn admit(
        &self,
        account: NewAccount,
        identity: Option<&Identity>,
        invitation: Option<&str>,
        names: &FirstNames,
    ) -> Result<Actor> {
        let mut transaction = self.pool.begin().await?;
        let user = account.insert(&mut transaction).await?;
        if let Some(identity) = identity {
            identity.attach(&mut transaction, user).await?;
        }
        if let Some(code) = invitation {
            return invitations::join(self, transaction, user, code).await;
        }
        let actor = Actor::new(user, WorkspaceId::random(), Role::Owner, Surface::App);
        workspaces::create(self, transaction, &actor, names.workspace(false)).await?;
        Ok(actor)
    }

    /// Acts as that account in its first workspace. For commands, whose caller has the database anyway.
    pub async fn actor_for_email(&self, email: &str) -> Result<Actor> {
        let user = query_scalar!(r#"select id as "id: UserId" from users where email_key = $1"#, text::name_key(email));
        let user = user.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        self.ensure_workspace(user).await?;
        let first = self.memberships(user).await?.into_iter().next().ok_or(Error::Conflict)?;
        Ok(Actor::new(user, first.id, first.role, Surface::Command))
    }
}

impl NewAccount {
    pub(super) async fn new(name: &str, email: &str, password: Option<&str>, is_vouched: bool) -> Result<Self> {
        let email = checked_email(email)?;
        let name = match name.trim() {
            "" => {
                text::short_name(&text::shorten(email.split('@').next().unwrap_or_default(), limits::SHORT_NAME - 1))?
            }
            name => text::short_name(name)?,
        };
        let password_hash = match password {
            Some(password) => Some(passwords::hash(password).await?),
            None => None,
        };
        Ok(Self { name, email, password_hash, is_vouched })
    }

    async fn insert(&self, db: &mut PgConnection) -> Result<UserId> {
        let id = UserId::random();
        query!(
            "insert into users (id, email, email_key, password_hash, name, email_is_vouched, is_admin)
             values ($1, $2, $3, $4, $5, $6, not exists (select from users))",
            id.as_str(),
            self.email,
            text::name_key(&self.email),
            self.password_hash,
            self.name,
            self.is_vouched,
        )
        .execute(db)
        .await
        .map_err(on_constraint("email_is_unique", Problem::EmailTaken))?;
        Ok(id)
    }
}
