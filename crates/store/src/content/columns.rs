//! Creating, changing and deleting a board's columns.

use domain::{
    BoardRef, ColumnEdit, ColumnId, ColumnPlace, Error, Limited, Problem, Result, limits, name_means_finished, text,
};
use sqlx::query;

use crate::{
    change::{Actor, Change, ColumnRow},
    db::Store,
    rows::{cards, columns, views},
};

impl Change<'_> {
    /// The caller chooses the id, so that a browser can show the column before the server has answered.
    pub async fn create_column(&mut self, id: ColumnId, board: BoardRef, settings: ColumnEdit) -> Result<()> {
        self.live_board(board).await?;
        let position = columns::free_position(self, board, ColumnPlace::Last).await?;
        let name = text::checked_name(settings.name.as_deref().unwrap_or_default())?;
        let column = edited(self, &ColumnRow::new(board, name, position), settings).await?;
        columns::put(self, id, None, Some(&column)).await?;
        Ok(())
    }

    pub async fn update_column(&mut self, id: ColumnId, edit: ColumnEdit) -> Result<()> {
        let before = self.column(id).await?;
        let after = edited(self, &before, edit).await?;
        columns::put(self, id, Some(&before), Some(&after)).await?;
        if after.name != before.name {
            views::follow_column_rename(self, before.board, &before.name, &after.name).await?;
        }
        Ok(())
    }

    /// Deletes a column. Its cards go to the bottom of `move_to`, which is needed unless the column is empty.
    pub async fn delete_column(&mut self, id: ColumnId, move_to: Option<ColumnId>) -> Result<()> {
        let column = self.column(id).await?;
        let others: Vec<_> =
            columns::of_board(self, column.board).await?.into_iter().filter(|other| other.0 != id).collect();
        let move_to = match move_to {
            _ if others.is_empty() => return Err(Problem::LastColumn.into()),
            Some(move_to) if others.iter().all(|other| other.0 != move_to) => return Err(Error::NotFound),
            None if columns::has_cards(self, id, self.actor.is_ai()).await? => {
                return Err(Problem::ColumnNotEmpty.into());
            }
            // Hidden cards stay on their board, and a refusal would give them away.
            None if columns::has_cards(self, id, false).await? => Some(others[0].0),
            move_to => move_to,
        };
        cards::move_all(self, id, move_to).await?;
        columns::put(self, id, Some(&column), None).await?;
        Ok(())
    }
}

impl Store {
    /// Collapses or expands a column for the actor alone. Viewers may do this too.
    pub async fn collapse_column(&self, actor: &Actor, id: ColumnId, collapsed: bool) -> Result<()> {
        query!(
            "with expanded as (delete from collapsed_columns where not $4 and column_id = $3 and user_id = $2)
             insert into collapsed_columns
             select id, user_id from columns join members using (workspace_id)
             where $4 and workspace_id = $1 and user_id = $2 and id = $3 on conflict do nothing",
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
            collapsed,
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}

async fn edited(change: &mut Change<'_>, before: &ColumnRow, edit: ColumnEdit) -> Result<ColumnRow> {
    let mut after = before.clone();
    after.name = edit.name.as_deref().map_or(Ok(after.name), text::checked_name)?;
    let by_hand = edit.finished.or(before.finished_by_hand.then_some(before.finished));
    after.finished = by_hand.unwrap_or_else(|| name_means_finished(&after.name));
    after.finished_by_hand = by_hand.is_some();
    if let Some(limit) = edit.wip_limit {
        Limited::Items.check(limit as usize, limits::WIP_LIMIT)?;
        after.wip_limit = Some(limit as i32).filter(|limit| *limit > 0);
    }
    if let Some(place) = edit.place {
        after.position = columns::free_position(change, before.board, place).await?;
    }
    Ok(after)
}
