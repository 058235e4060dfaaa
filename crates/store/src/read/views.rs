//! A workspace's saved views.

use domain::{BoardRef, NoteId, Result, SavedView, ViewId};
use sqlx::{PgExecutor, query};

use crate::{change::Actor, db::Store};

impl Store {
    /// The saved views, by name. Those of boards in the trash are left out.
    pub async fn views(&self, actor: &Actor) -> Result<Vec<SavedView>> {
        Ok(all_views(&self.pool, actor)
            .await?
            .into_iter()
            .filter_map(|(view, in_reach)| in_reach.then_some(view))
            .collect())
    }
}

/// Every saved view, with whether the actor can open it.
pub(crate) async fn all_views(db: impl PgExecutor<'_>, actor: &Actor) -> Result<Vec<(SavedView, bool)>> {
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
