//! Creating, renaming and deleting workspaces.

mod invitations;
mod members;
mod scratch;

use domain::{BoardRef, Error, Limited, Membership, Result, Role, UserId, WorkspaceId, limits, text};
pub(crate) use invitations::join;
pub(crate) use members::all as members;
use serde_json::json;
use sqlx::{PgConnection, PgTransaction, query, query_as, query_scalar};

use crate::{
    Actor, NewNote, Store, Surface, boards,
    change::{Change, Subject},
    hints::Topic,
    notes, on_constraint,
};

const EXAMPLE_CARDS: [&[&str]; 3] =
    [&["Fix login bug", "Write release notes"], &["Review PR 42"], &["Plan Q4 roadmap"]];

#[derive(Clone, Copy)]
pub(crate) struct Founding<'a> {
    name: &'a str,
    /// Without any, it gets the usual three.
    columns: &'a [String],
    with_examples: bool,
    is_scratch: bool,
}

impl Founding<'_> {
    /// Of the workspace that an account starts with.
    pub fn first(with_examples: bool) -> Self {
        Self { name: "Personal", columns: &[], with_examples, is_scratch: false }
    }
}

impl Store {
    /// The caller chooses the id, so that asking twice makes one.
    pub async fn create_workspace(&self, actor: &Actor, id: WorkspaceId, name: &str, columns: &[String]) -> Result<()> {
        if self.workspaces(actor).await?.iter().any(|known| known.id == id) {
            return Ok(());
        }
        let founding = Founding { name: &text::short_name(name)?, columns, ..Founding::first(false) };
        found(self, self.pool.begin().await?, &Actor::new(actor.user, id, Role::Owner, Surface::App), founding).await
    }

    /// Gives a new one to somebody who has lost their last.
    pub(crate) async fn ensure_workspace(&self, user: UserId) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        if count_of(&mut transaction, user).await? > 0 {
            return Ok(());
        }
        found(
            self,
            transaction,
            &Actor::new(user, WorkspaceId::random(), Role::Owner, Surface::App),
            Founding::first(false),
        )
        .await
    }

    pub async fn workspace_name(&self, actor: &Actor) -> Result<String> {
        let name = query_scalar!(
            "select name from workspaces join members on workspace_id = id where id = $1 and user_id = $2",
            actor.workspace.as_str(),
            actor.user.as_str(),
        );
        name.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)
    }

    /// Every workspace that the person belongs to, in the order in which they joined.
    pub async fn workspaces(&self, actor: &Actor) -> Result<Vec<Membership>> {
        actor.must_be_person()?;
        self.memberships(actor.user).await
    }

    pub(crate) async fn memberships(&self, user: UserId) -> Result<Vec<Membership>> {
        let rows = query_as!(
            Membership,
            r#"select id as "id: WorkspaceId", name, role as "role: Role" from members join workspaces on id = workspace_id
               where user_id = $1 and not is_scratch order by joined_at"#,
            user.as_str(),
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn rename_workspace(&self, actor: &Actor, name: &str) -> Result<()> {
        let (name, mut change) = (text::short_name(name)?, self.begin_as_owner(actor, "rename_workspace").await?);
        let before = name_of(&mut change).await?;
        query!("update workspaces set name = $2 where id = $1", change.workspace(), name).execute(change.db()).await?;
        change.record(Subject::Workspace(actor.workspace), "name", json!(before), json!(name));
        change.commit(()).await.map(drop)
    }

    /// For good, with all that it holds.
    pub async fn delete_workspace(&self, actor: &Actor) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "delete_workspace").await?;
        for member in members(change.db(), actor).await? {
            members::shut_out(&mut change, member.person.id).await?;
            change.hint(Topic::Person(member.person.id), 0);
        }
        query!("delete from workspaces where id = $1", change.workspace()).execute(change.db()).await?;
        change.commit_unlogged().await
    }

    /// The role is read behind the counter, so two owners cannot remove each other at once.
    async fn begin_as_owner<'a>(&'a self, actor: &'a Actor, action: &'static str) -> Result<Change<'a>> {
        actor.must_be_person()?;
        let mut change = self.begin_change(actor, action).await?;
        if change.role_of(actor.user).await? == Some(Role::Owner) { Ok(change) } else { Err(Error::Forbidden) }
    }
}

/// Creates the actor's workspace with its board, and commits.
pub(crate) async fn found(
    store: &Store,
    mut transaction: PgTransaction<'static>,
    actor: &Actor,
    founding: Founding<'_>,
) -> Result<()> {
    Limited::Items.check(count_of(&mut transaction, actor.user).await? + 1, limits::WORKSPACES)?;
    query!(
        "with workspace as (
             insert into workspaces (id, name, is_scratch, plan_id) values ($1, $3, $4, (select plan_id from admissions where not $4))
         ), counter as (
             insert into change_counters (workspace_id) values ($1)
         )
         insert into members (workspace_id, user_id, role) values ($1, $2, 'owner')",
        actor.workspace.as_str(),
        actor.user.as_str(),
        founding.name,
        founding.is_scratch,
    )
    .execute(&mut *transaction)
    .await
    .map_err(|error| match error.as_database_error().is_some_and(|error| error.is_unique_violation()) {
        true => Error::Conflict,
        false => on_constraint("members_user_id_fkey", Error::SignedOut)(error),
    })?;
    let mut change = Change::take_counter(store, transaction, actor, "create_workspace").await?;
    let columns = boards::add_columns(&mut change, BoardRef::Workspace, founding.columns).await?;
    for (column, titles) in columns.into_iter().zip(EXAMPLE_CARDS).filter(|_| founding.with_examples) {
        for title in titles {
            notes::create(&mut change, NewNote::card(title, column)).await?;
        }
    }
    change.hint(Topic::Person(actor.user), 0);
    change.commit(()).await.map(drop)
}

/// How many workspaces a person has. It stays so until the transaction ends.
async fn count_of(db: &mut PgConnection, user: UserId) -> Result<usize> {
    query!("select id from users where id = $1 for no key update", user.as_str()).fetch_optional(&mut *db).await?;
    let count = query_scalar!(
        r#"select count(*) as "count!" from members join workspaces on id = workspace_id where user_id = $1 and not is_scratch"#,
        user.as_str()
    );
    Ok(count.fetch_one(db).await? as usize)
}

async fn name_of(change: &mut Change<'_>) -> Result<String> {
    Ok(query_scalar!("select name from workspaces where id = $1", change.workspace()).fetch_one(change.db()).await?)
}
