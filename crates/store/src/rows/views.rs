//! Inserts, updates and deletes saved views.

use domain::{BoardRef, Error, Limited, Problem, Result, SavedView, View, ViewId, limits, text};
use sqlx::{query, query_scalar};

use crate::{
    change::{Change, Entry, ViewField},
    read::all_views,
};

/// Views hold names, so whatever renames a thing renames it in them too.
pub(crate) async fn follow_rename(change: &mut Change<'_>, rename: impl Fn(&mut View)) -> Result<()> {
    edit_all(change, |saved| {
        let mut view = View::from_query(&saved.query);
        rename(&mut view);
        Some(SavedView { query: view.query(), ..saved })
    })
    .await
}

/// The views of the column's board follow it. Those of the list do if no other board has a column of the old name.
pub(crate) async fn follow_column_rename(change: &mut Change<'_>, board: BoardRef, old: &str, new: &str) -> Result<()> {
    let names = query_scalar!("select distinct name from columns where workspace_id = $1", change.workspace());
    let is_gone = names.fetch_all(change.db()).await?.iter().all(|name| !same_name(name, old));
    edit_all(change, |saved| {
        let mut view = View::from_query(&saved.query);
        if saved.board.map_or(is_gone, |own| own == board) {
            view.rename_column(old, new, same_name);
        }
        Some(SavedView { query: view.query(), ..saved })
    })
    .await
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    text::name_key(a) == text::name_key(b)
}

/// Applies `edit` to every view. Where it returns `None`, the view is deleted.
pub(crate) async fn edit_all(change: &mut Change<'_>, edit: impl Fn(SavedView) -> Option<SavedView>) -> Result<()> {
    let actor = change.actor;
    for (before, _) in all_views(change.db(), actor).await? {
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
        let others: Vec<_> =
            all_views(change.db(), actor).await?.into_iter().filter(|(other, _)| other.id != id).collect();
        let named = others.iter().map(|(other, _)| other).chain([view]).filter(|it| !it.name.is_empty());
        Limited::Items.check(named.count(), limits::VIEWS)?;
        let is_namesake =
            |it: &SavedView| text::name_key(&it.name) == key && (!key.is_empty() || it.board == view.board);
        if others.iter().any(|(other, _)| is_namesake(other)) {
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
    ViewField::between(before, after).into_iter().for_each(|field| change.record(Entry::View(id, field)));
    Ok(())
}

pub(crate) async fn find(change: &mut Change<'_>, id: ViewId) -> Result<Option<SavedView>> {
    let actor = change.actor;
    Ok(all_views(change.db(), actor).await?.into_iter().map(|(view, _)| view).find(|view| view.id == id))
}
