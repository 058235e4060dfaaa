//! Shaping a board's columns.

use domain::{
    BoardRef, ColumnEdit, ColumnId, ColumnPlace, Error, Limited, NoteId, Problem, Result, limits, name_means_finished,
    text,
};
use serde::{Deserialize, Serialize};
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    order,
};

/// A column as it is stored, and as the log has it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ColumnRow {
    pub board: BoardRef,
    pub name: String,
    pub position: String,
    pub finished: bool,
    pub finished_by_hand: bool,
    pub wip_limit: Option<i32>,
}

impl ColumnRow {
    pub fn new(board: BoardRef, name: String, position: String) -> Self {
        Self { board, finished: name_means_finished(&name), name, position, finished_by_hand: false, wip_limit: None }
    }
}

impl Store {
    /// A browser chooses the id, to show the column before the server has answered.
    pub async fn create_column(&self, actor: &Actor, id: ColumnId, board: BoardRef, name: &str) -> Result<Written<()>> {
        self.create_column_with(actor, id, board, ColumnEdit { name: Some(name.to_owned()), ..ColumnEdit::default() })
            .await
    }

    pub async fn create_column_with(
        &self,
        actor: &Actor,
        id: ColumnId,
        board: BoardRef,
        settings: ColumnEdit,
    ) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "create_column");
        change.live_board(board).await?;
        let position = free_position(&mut change, board, ColumnPlace::Last).await?;
        let name = text::checked_name(settings.name.as_deref().unwrap_or_default())?;
        let column = edited(&mut change, &ColumnRow::new(board, name, position), settings).await?;
        put(&mut change, id, None, Some(&column)).await?;
        change.commit(()).await
    }

    pub async fn update_column(&self, actor: &Actor, id: ColumnId, edit: ColumnEdit) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "update_column");
        let before = change.column(id).await?;
        let after = edited(&mut change, &before, edit).await?;
        put(&mut change, id, Some(&before), Some(&after)).await?;
        change.commit(()).await
    }

    /// Its cards go to the bottom of `heir`, a column of the same board, which only an empty column can do without.
    pub async fn delete_column(&self, actor: &Actor, id: ColumnId, heir: Option<ColumnId>) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "delete_column");
        let column = change.column(id).await?;
        let others: Vec<_> =
            of_board(&mut change, column.board).await?.into_iter().filter(|other| other.0 != id).collect();
        let heir = match heir {
            _ if others.is_empty() => return Err(Problem::LastColumn.into()),
            Some(heir) if others.iter().all(|other| other.0 != heir) => return Err(Error::NotFound),
            None if has_cards(&mut change, id, actor.is_ai()).await? => return Err(Problem::ColumnNotEmpty.into()),
            // Hidden cards stay on their board, and a refusal would give them away.
            None if has_cards(&mut change, id, false).await? => Some(others[0].0),
            heir => heir,
        };
        cards::move_all(&mut change, id, heir).await?;
        put(&mut change, id, Some(&column), None).await?;
        change.commit(()).await
    }

    /// For the actor alone, who need not be allowed to write.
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
        after.position = free_position(change, before.board, place).await?;
    }
    Ok(after)
}

pub(crate) async fn add(change: &mut Change<'_>, id: ColumnId, board: BoardRef, name: &str) -> Result<ColumnId> {
    let position = free_position(change, board, ColumnPlace::Last).await?;
    put(change, id, None, Some(&ColumnRow::new(board, text::checked_name(name)?, position))).await?;
    Ok(id)
}

/// Creates, changes or deletes a column, and logs that. One that is deleted must have no cards.
pub(crate) async fn put(
    change: &mut Change<'_>,
    id: ColumnId,
    before: Option<&ColumnRow>,
    after: Option<&ColumnRow>,
) -> Result<()> {
    let Some(mut after) = after.cloned() else {
        query!("delete from columns where id = $1", id.as_str()).execute(change.db()).await?;
        change.record_row(Subject::Column(id), before, None);
        return Ok(());
    };
    let others: Vec<_> = of_board(change, after.board).await?.into_iter().filter(|other| other.0 != id).collect();
    Limited::Columns.check(others.len() + 1, limits::COLUMNS_PER_BOARD)?;
    // Tools know columns by name, so the names on one board differ.
    if others.iter().any(|(_, other)| text::name_key(&other.name) == text::name_key(&after.name)) {
        return Err(Problem::NameTaken(after.name).into());
    }
    // A column that comes back may find its old place taken.
    if let Some((holder, _)) = others.iter().find(|(_, other)| other.position == after.position) {
        after.position = free_position(change, after.board, ColumnPlace::Before(*holder)).await?;
    }
    let stored = query!(
        "insert into columns (id, workspace_id, board_note_id, name, position, finished, finished_by_hand, wip_limit)
         values ($1, $2, $3, $4, $5, $6, $7, $8)
         on conflict (id) do update set name = $4, position = $5, finished = $6, finished_by_hand = $7, wip_limit = $8
         where $9",
        id.as_str(),
        change.workspace(),
        after.board.note() as _,
        after.name,
        after.position,
        after.finished,
        after.finished_by_hand,
        after.wip_limit,
        before.is_some(),
    );
    if stored.execute(change.db()).await?.rows_affected() == 0 {
        return Err(Error::Conflict);
    }
    change.record_row(Subject::Column(id), before, Some(&after));
    Ok(())
}

pub(crate) async fn free_position(change: &mut Change<'_>, board: BoardRef, place: ColumnPlace) -> Result<String> {
    let columns = of_board(change, board).await?;
    let index = columns.iter().position(|(id, _)| place == ColumnPlace::Before(*id)).unwrap_or(columns.len());
    let key = |index: Option<usize>| columns.get(index?).map(|(_, column)| column.position.as_str());
    Ok(order::between(key(index.checked_sub(1)), key(Some(index))))
}

/// Outside the trash.
pub(crate) async fn has_cards(change: &mut Change<'_>, id: ColumnId, for_ai: bool) -> Result<bool> {
    let found = query_scalar!(
        r#"select exists (select from visible_notes($1, $2, $3) where column_id = $4 and trashed_at is null) as "found!""#,
        change.workspace(),
        change.user(),
        for_ai,
        id.as_str()
    );
    Ok(found.fetch_one(change.db()).await?)
}

/// In order.
pub(crate) async fn of_board(change: &mut Change<'_>, board: BoardRef) -> Result<Vec<(ColumnId, ColumnRow)>> {
    let rows = query!(
        r#"select id as "id: ColumnId", name, position, finished, finished_by_hand, wip_limit from columns
           where workspace_id = $1 and board_note_id is not distinct from $2 order by position"#,
        change.workspace(),
        board.note() as _,
    )
    .fetch_all(change.db())
    .await?;
    let columns = rows.into_iter().map(|row| {
        let (name, position, wip_limit) = (row.name, row.position, row.wip_limit);
        (
            row.id,
            ColumnRow {
                board,
                name,
                position,
                finished: row.finished,
                finished_by_hand: row.finished_by_hand,
                wip_limit,
            },
        )
    });
    Ok(columns.collect())
}

/// Whether or not its board is in the trash.
pub(crate) async fn find(change: &mut Change<'_>, id: ColumnId) -> Result<Option<ColumnRow>> {
    let row = query!(
        r#"select board_note_id as "owner: NoteId", name, position, finished, finished_by_hand, wip_limit
           from columns where workspace_id = $1 and id = $2"#,
        change.workspace(),
        id.as_str(),
    )
    .fetch_optional(change.db())
    .await?;
    Ok(row.map(|row| {
        let (board, name, position, wip_limit) = (BoardRef::of(row.owner), row.name, row.position, row.wip_limit);
        ColumnRow { board, name, position, finished: row.finished, finished_by_hand: row.finished_by_hand, wip_limit }
    }))
}

impl Change<'_> {
    /// A column of a board that is not in the trash.
    pub async fn column(&mut self, id: ColumnId) -> Result<ColumnRow> {
        let column = find(self, id).await?.ok_or(Error::NotFound)?;
        self.live_board(column.board).await?;
        Ok(column)
    }
}
