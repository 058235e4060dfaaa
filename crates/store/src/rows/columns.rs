//! Inserts, updates and deletes a board's columns.

use domain::position;
use domain::{BoardRef, ColumnId, ColumnPlace, Error, Limited, NoteId, Problem, Result, limits, text};
use sqlx::{query, query_scalar};

use crate::change::{Change, ColumnField, ColumnRow, Entry};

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
        ColumnField::between(before, None).into_iter().for_each(|field| change.record(Entry::Column(id, field)));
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
    ColumnField::between(before, Some(&after)).into_iter().for_each(|field| change.record(Entry::Column(id, field)));
    Ok(())
}

pub(crate) async fn free_position(change: &mut Change<'_>, board: BoardRef, place: ColumnPlace) -> Result<String> {
    let columns = of_board(change, board).await?;
    let index = columns.iter().position(|(id, _)| place == ColumnPlace::Before(*id)).unwrap_or(columns.len());
    let key = |index: Option<usize>| columns.get(index?).map(|(_, column)| column.position.as_str());
    Ok(position::between(key(index.checked_sub(1)), key(Some(index))))
}

/// Whether a column has cards outside the trash.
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

/// A board's columns, in order.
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

/// Finds a column, whether or not its board is in the trash.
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
    pub(crate) async fn column(&mut self, id: ColumnId) -> Result<ColumnRow> {
        let column = find(self, id).await?.ok_or(Error::NotFound)?;
        self.live_board(column.board).await?;
        Ok(column)
    }
}
