//! Named views, which a workspace shares.

use domain::{BoardRef, Error, Limited, NoteId, Problem, Result, SavedView, View, ViewId, limits, text};
use sqlx::{PgExecutor, query};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
};

impl Store {
    /// By name, less those of boards that are in the trash.
    pub async fn views(&self, actor: &Actor) -> Result<Vec<SavedView>> {
        Ok(all(&self.pool, actor).await?.into_iter().filter_map(|(view, in_reach)| in_reach.then_some(view)).collect())
    }

    /// Creates the view with this id, or replaces it.
    pub async fn save_view(&self, actor: &Actor, view: SavedView) -> Result<Written<()>> {
        Limited::Text.check(view.query.len(), limits::PROPERTY_TEXT)?;
        let query = View::from_query(&view.query).query();
        let view = SavedView { name: text::checked_name(&view.name)?, query, ..view };
        let mut change = begin!(self, actor, "save_view");
        let before = find(&mut change, view.id).await?;
        put(&mut change, view.id, before.as_ref(), Some(&view)).await?;
        change.commit(()).await
    }

    pub async fn delete_view(&self, actor: &Actor, id: ViewId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_view");
        let before = find(&mut change, id).await?.ok_or(Error::NotFound)?;
        put(&mut change, id, Some(&before), None).await?;
        change.commit(()).await
    }
}

/// Views hold names, so whatever renames a thing renames it in them too.
pub(crate) async fn follow_rename(change: &mut Change<'_>, rename: impl Fn(&mut View)) -> Result<()> {
    edit_all(change, |saved| {
        let mut view = View::from_query(&saved.query);
        rename(&mut view);
        Some(SavedView { query: view.query(), ..saved })
    })
    .await
}

/// Changes `name` to `new` if it is `old`, in any case.
pub(crate) fn rename(name: &mut String, old: &str, new: &str) {
    if text::name_key(name) == text::name_key(old) {
        new.clone_into(name);
    }
}

/// `None` deletes a view.
pub(crate) async fn edit_all(change: &mut Change<'_>, edit: impl Fn(SavedView) -> Option<SavedView>) -> Result<()> {
    let actor = change.actor;
    for (before, _) in all(change.db(), actor).await? {
        let after = edit(before.clone());
        if after.as_ref() != Some(&before) {
            put(change, before.id, Some(&before), after.as_ref()).await?;
        }
    }
    Ok(())
}

/// Creates, changes or deletes a view, and logs that.
pub(crate) async fn put(
    change: &mut Change<'_>,
    id: ViewId,
    before: Option<&SavedView>,
    after: Option<&SavedView>,
) -> Result<()> {
    if let Some(view) = after {
        if let Some(board) = view.board.filter(|_| before.is_none_or(|before| before.board != view.board)) {
            change.live_board(board).await?;
        }
        let (actor, key) = (change.actor, text::name_key(&view.name));
        let others: Vec<_> = all(change.db(), actor).await?.into_iter().filter(|(other, _)| other.id != id).collect();
        Limited::Items.check(others.len() + 1, limits::VIEWS)?;
        if others.iter().any(|(other, _)| text::name_key(&other.name) == key) {
            return Err(Problem::NameTaken(view.name.clone()).into());
        }
        let stored = query!(
            "insert into views (id, workspace_id, name, name_key, is_board, board_note_id, query)
             values ($1, $2, $3, $4, $5, $6, $7)
             on conflict (id) do update set name = $3, name_key = $4, is_board = $5, board_note_id = $6, query = $7
             where views.workspace_id = $2",
            id.as_str(),
            change.workspace(),
            view.name,
            key,
            view.board.is_some(),
            view.board.and_then(BoardRef::note) as _,
            view.query,
        );
        if stored.execute(change.db()).await?.rows_affected() == 0 {
            return Err(Error::Conflict);
        }
    } else {
        query!("delete from views where id = $1", id.as_str()).execute(change.db()).await?;
    }
    change.record_row(Subject::View(id), before, after);
    Ok(())
}

pub(crate) async fn find(change: &mut Change<'_>, id: ViewId) -> Result<Option<SavedView>> {
    let actor = change.actor;
    Ok(all(change.db(), actor).await?.into_iter().map(|(view, _)| view).find(|view| view.id == id))
}

/// Each with whether its page can be opened.
pub(crate) async fn all(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<(SavedView, bool)>> {
    let rows = query!(
        r#"select id as "id: ViewId", name, is_board, board_note_id as "owner: NoteId", query,
               board_note_id is null or exists (
                   select from visible_notes($1, $2, $3) n where n.id = board_note_id and n.trashed_at is null and n.has_board
               ) as "in_reach!"
           from views where workspace_id = $1 and exists (select from members where workspace_id = $1 and user_id = $2)
           order by name_key"#,
        actor.workspace.as_str(),
        actor.user.as_str(),
        actor.is_ai(),
    );
    let views = rows.fetch_all(db).await?.into_iter().map(|row| {
        let board = row.is_board.then(|| BoardRef::of(row.owner));
        (SavedView { id: row.id, name: row.name, board, query: row.query }, row.in_reach)
    });
    Ok(views.collect())
}
