//! What an admin sees of accounts and decides about them. Being an admin gives no access to a workspace.

use domain::{Admissions, Error, ListedAccount, Person, PlanId, Problem, Result, SignUp, UserId};
use sqlx::{PgConnection, query, query_as, query_scalar};

use crate::{
    change::Actor,
    db::{Store, on_constraint},
};

impl Store {
    pub async fn accounts(&self, admin: &Actor) -> Result<Vec<ListedAccount>> {
        self.must_be_admin(admin).await?;
        self.accounts_by_command().await
    }

    /// Every account, oldest first. It checks nothing, so only the command line calls it directly.
    pub async fn accounts_by_command(&self) -> Result<Vec<ListedAccount>> {
        let rows = query!(
            r#"select id as "id: UserId", name, email, is_admin, (select max(used_at) from logins where user_id = u.id) as seen_at,
                   (select count(*) from members join workspaces w on w.id = workspace_id where user_id = u.id and not is_scratch)
                       as "workspaces!"
               from users u order by created_at"#
        );
        let accounts = rows.fetch_all(&self.pool).await?.into_iter().map(|row| ListedAccount {
            person: Person { id: row.id, name: row.name, email: row.email },
            is_admin: row.is_admin,
            workspaces: row.workspaces,
            seen_at: row.seen_at,
        });
        Ok(accounts.collect())
    }

    pub async fn set_admin(&self, admin: &Actor, user: UserId, is_admin: bool) -> Result<()> {
        self.must_be_admin(admin).await?;
        let mut transaction = self.pool.begin().await?;
        if !is_admin {
            keep_another_admin(&mut transaction, user).await?;
        }
        query!("update users set is_admin = $2 where id = $1", user.as_str(), is_admin)
            .execute(&mut *transaction)
            .await?;
        Ok(transaction.commit().await?)
    }

    pub async fn admissions(&self) -> Result<Admissions> {
        let row =
            query_as!(Admissions, r#"select sign_up as "sign_up: SignUp", plan_id as "plan: PlanId" from admissions"#);
        Ok(row.fetch_one(&self.pool).await?)
    }

    pub async fn set_admissions(&self, admin: &Actor, Admissions { sign_up, plan }: Admissions) -> Result<()> {
        self.must_be_admin(admin).await?;
        query!("update admissions set sign_up = $1, plan_id = $2", sign_up as SignUp, plan as _)
            .execute(&self.pool)
            .await
            .map_err(on_constraint("default_plan_exists", Error::NotFound))?;
        Ok(())
    }
}

/// Locks the admins until the transaction ends, so that two cannot step down at once.
pub(crate) async fn keep_another_admin(db: &mut PgConnection, user: UserId) -> Result<()> {
    let admins = query_scalar!(r#"select id as "id: UserId" from users where is_admin order by id for no key update"#);
    if admins.fetch_all(db).await? == [user] { Err(Problem::LastAdmin.into()) } else { Ok(()) }
}
