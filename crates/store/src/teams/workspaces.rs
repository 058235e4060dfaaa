//! Creating, renaming and deleting workspaces.

use domain::{BoardRef, Error, Limited, Membership, Result, Role, UserId, WorkspaceId, limits, text};
use sqlx::{PgConnection, PgTransaction, query, query_as, query_scalar};

use super::members;
use crate::{
    change::{Actor, Change, Diff, Entry, Surface, WorkspaceField},
    db::{Store, Topic, on_constraint},
    read::all_members,
    rows::{
        boards,
        new_notes::{self, NewNote},
    },
};

/// What the workspace that an account starts with, and all in it, are called.
pub struct FirstNames {
    pub workspace: String,
    /// If this is empty, the board gets the default three.
    pub columns: Vec<String>,
    /// The example cards of each column.
    pub cards: [Vec<String>; 3],
}

impl Default for FirstNames {
    fn default() -> Self {
        let cards: [&[&str]; 3] = [&["Fix login bug", "Write release notes"], &["Review PR 42"], &["Plan Q4 roadmap"]];
        let cards = cards.map(|titles| titles.iter().map(ToString::to_string).collect());
        Self { workspace: "Personal".to_owned(), columns: Vec::new(), cards }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct NewWorkspace<'a> {
    pub name: &'a str,
    pub columns: &'a [String],
    pub cards: &'a [Vec<String>],
    pub is_scratch: bool,
}

impl FirstNames {
    pub(crate) fn workspace(&self, with_examples: bool) -> NewWorkspace<'_> {
        let cards = if with_examples { &self.cards[..] } else { &[] };
        NewWorkspace { name: &self.workspace, columns: &self.columns, cards, is_scratch: false }
    }
}

impl Store {
    /// The caller chooses the id, so that asking twice makes one.
    pub async fn create_workspace(&self, actor: &Actor, id: WorkspaceId, name: &str, columns: &[String]) -> Result<()> {
        if self.workspaces(actor).await?.iter().any(|known| known.id == id) {
            return Ok(());
        }
        let new = NewWorkspace { name: &text::short_name(name)?, columns, cards: &[], is_scratch: false };
        create(self, self.pool.begin().await?, &Actor::new(actor.user, id, Role::Owner, Surface::App), new).await
    }

    /// Creates a workspace for somebody who has none left.
    pub(crate) async fn ensure_workspace(&self, user: UserId) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        if count_for(&mut transaction, user).await? > 0 {
            return Ok(());
        }
        create(
            self,
            transaction,
            &Actor::new(user, WorkspaceId::random(), Role::Owner, Surface::App),
            FirstNames::default().workspace(false),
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
            r#"select w.id as "id: WorkspaceId", w.name, m.role as "role: Role", case when count(*) over (partition by lower(w.name)) > 1 then (
                   select case when u.id <> $1 then coalesce(nullif(u.name, ''), u.email) end from members o join users u on u.id = o.user_id
                   where o.workspace_id = w.id and o.role = 'owner' order by o.joined_at limit 1
               ) end as owner
               from members m join workspaces w on w.id = m.workspace_id
               where m.user_id = $1 and not w.is_scratch order by m.joined_at"#,
            user.as_str(),
        );
        Ok(rows.fetch_all(&self.pool).await?)
    }

    pub async fn rename_workspace(&self, actor: &Actor, name: &str) -> Result<()> {
        let (name, mut change) = (text::short_name(name)?, self.begin_as_owner(actor, "rename_workspace").await?);
        let before = members::workspace_name_in(&mut change).await?;
        query!("update workspaces set name = $2 where id = $1", change.workspace(), name).execute(change.db()).await?;
        change.record(Entry::Workspace(actor.workspace, WorkspaceField::Name(Diff::new(before, name))));
        change.commit(()).await.map(drop)
    }

    /// Deletes the workspace for good, with all that it holds.
    pub async fn delete_workspace(&self, actor: &Actor) -> Result<()> {
        let mut change = self.begin_as_owner(actor, "delete_workspace").await?;
        for member in all_members(change.db(), actor).await? {
            members::revoke_access(&mut change, member.person.id).await?;
            change.notify_on_commit(Topic::Person(member.person.id), 0);
        }
        query!("delete from workspaces where id = $1", change.workspace()).execute(change.db()).await?;
        change.commit_unlogged().await
    }
}

/// Creates the actor's workspace with its board, and commits.
pub(crate) async fn create(
    store: &Store,
    mut transaction: PgTransaction<'static>,
    actor: &Actor,
    new: NewWorkspace<'_>,
) -> Result<()> {
    Limited::Items.check(count_for(&mut transaction, actor.user).await? + 1, limits::WORKSPACES)?;
    query!(
        "with workspace as (
             insert into workspaces (id, name, is_scratch, plan_id) values ($1, $3, $4, (select plan_id from admissions where not $4))
         ), counter as (
             insert into change_counters (workspace_id) values ($1)
         )
         insert into members (workspace_id, user_id, role) values ($1, $2, 'owner')",
        actor.workspace.as_str(),
        actor.user.as_str(),
        new.name,
        new.is_scratch,
    )
    .execute(&mut *transaction)
    .await
    .map_err(|error| match error.as_database_error().is_some_and(|error| error.is_unique_violation()) {
        true => Error::Conflict,
        false => on_constraint("members_user_id_fkey", Error::SignedOut)(error),
    })?;
    let mut change = Change::take_counter(store, transaction, actor, "create_workspace").await?;
    let columns = boards::add_columns(&mut change, BoardRef::Workspace, new.columns).await?;
    for (column, titles) in columns.into_iter().zip(new.cards) {
        for title in titles {
            new_notes::create(&mut change, NewNote::card(title, column)).await?;
        }
    }
    change.notify_on_commit(Topic::Person(actor.user), 0);
    change.commit(()).await.map(drop)
}

/// How many workspaces a person has. It locks their row, so the count holds until the transaction ends.
pub async fn count_for(db: &mut PgConnection, user: UserId) -> Result<usize> {
    query!("select id from users where id = $1 for no key update", user.as_str()).fetch_optional(&mut *db).await?;
    let count = query_scalar!(
        r#"select count(*) as "count!" from members join workspaces on id = workspace_id where user_id = $1 and not is_scratch"#,
        user.as_str()
    );
    Ok(count.fetch_one(db).await? as usize)
}
