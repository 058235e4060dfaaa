//! The columns that acts name, which may have been deleted or gone to the trash since.

use std::collections::HashMap;

use domain::{BoardRef, ColumnId, NoteId, Result};
use sqlx::{query, query_scalar, types::Json};

use crate::{
    change::{Actor, ColumnRow},
    db::Store,
};

pub struct KnownColumn {
    pub board: BoardRef,
    pub name: String,
    pub finished: bool,
}

impl Store {
    /// Without those of boards that the actor may not see.
    pub async fn known_columns(&self, actor: &Actor, ids: &[ColumnId]) -> Result<HashMap<ColumnId, KnownColumn>> {
        let rows = query!(
            r#"select wanted as "id!: ColumnId", board_note_id as "owner?: NoteId", name as "name?", finished as "finished?",
                   (select before from last_row(wanted) where workspace_id = $1) as "deleted?: Json<ColumnRow>"
               from (select distinct unnest($2::text[]) as wanted) ids left join columns on id = wanted and workspace_id = $1"#,
            actor.workspace.as_str(),
            ids as _,
        );
        let columns = rows.fetch_all(&self.pool).await?.into_iter().filter_map(|row| {
            let present = row.name.zip(row.finished).map(|(name, finished)| (BoardRef::of(row.owner), name, finished));
            let (board, name, finished) = present.or(row.deleted.map(|Json(it)| (it.board, it.name, it.finished)))?;
            Some((row.id, KnownColumn { board, name, finished }))
        });
        let mut columns: HashMap<_, _> = columns.collect();
        let seen = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $3) where id = any($4)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            actor.is_ai(),
            &columns.values().filter_map(|column| column.board.note()).collect::<Vec<_>>() as _,
        );
        let seen = seen.fetch_all(&self.pool).await?;
        columns.retain(|_, column| column.board.note().is_none_or(|owner| seen.contains(&owner)));
        Ok(columns)
    }
}
