//! Putting notes in columns, and taking them out.

use domain::{ColumnId, Limited, NoteId, Problem, Result, Slot, limits};
use sqlx::{query, query_scalar};

use super::notes::NoteState;
use crate::{
    change::{Change, Diff, NoteField, Place},
    db::position,
};

/// Refuses to put `card`, which has a board, on the board of `owner` if that is inside it or nested too deep.
pub(crate) async fn check_nesting(change: &mut Change<'_>, card: NoteId, owner: NoteId) -> Result<()> {
    let above = ancestors(change, owner).await?;
    if above.contains(&card) {
        return Err(Problem::BoardCycle.into());
    }
    let below = query_scalar!(
        r#"with recursive inside (id, depth) as (
               select $1::text collate "C", 1
               union all
               select n.id, depth + 1 from inside
               join columns c on c.board_note_id = inside.id join notes n on n.column_id = c.id and n.has_board
           )
           select max(depth) as "depth!" from inside"#,
        card.as_str(),
    )
    .fetch_one(change.db())
    .await?;
    Limited::Depth.check(above.len() + below as usize, limits::BOARD_DEPTH)
}

/// A note, the note whose board it is on, and so on outwards.
pub(crate) async fn ancestors(change: &mut Change<'_>, note: NoteId) -> Result<Vec<NoteId>> {
    let owners = query_scalar!(
        r#"with recursive outside (id) as (
               select $1::text collate "C"
               union
               select c.board_note_id from outside
               join notes n using (id) join columns c on c.id = n.column_id and c.board_note_id is not null
           )
           select id as "id!: NoteId" from outside"#,
        note.as_str(),
    );
    Ok(owners.fetch_all(change.db()).await?)
}

pub(crate) async fn place(change: &mut Change<'_>, id: NoteId, before: &NoteState, to: Option<Slot>) -> Result<()> {
    let place = match to {
        Some(slot) => Some((slot.column, free_position(change, slot).await?)),
        None => None,
    };
    put(change, id, before, place).await
}

/// Moves every card of a column, those in the trash too, to the bottom of another or off the board.
pub(crate) async fn move_all(change: &mut Change<'_>, from: ColumnId, to: Option<ColumnId>) -> Result<()> {
    let cards =
        query_scalar!(r#"select id as "id: NoteId" from notes where column_id = $1 order by position"#, from.as_str());
    for id in cards.fetch_all(change.db()).await? {
        let before = change.any_note(id).await?;
        place(change, id, &before, to.map(|column| Slot { column, before: None })).await?;
    }
    Ok(())
}

/// Stores a card's column and position, and logs that. No other card may have that position.
pub(crate) async fn put(
    change: &mut Change<'_>,
    id: NoteId,
    before: &NoteState,
    at: Option<(ColumnId, String)>,
) -> Result<()> {
    let (column, position) = at.unzip();
    // Reordering a column changes neither when the card entered it nor when the note was last updated.
    query!(
        "update notes set column_id = $2, position = $3,
             moved_at = case when $2::text is null then null when column_id = $2 then moved_at else now() end,
             updated_at = case when column_id is not distinct from $2 then updated_at else now() end
         where id = $1",
        id.as_str(),
        column as _,
        position,
    )
    .execute(change.db())
    .await?;
    let moved_at = before.moved_at.filter(|_| before.column != column);
    let was = before.column.zip(before.position.clone()).map(|(column, position)| Place { column, position, moved_at });
    change.record_note(id, NoteField::Place(Diff::new(was, logged_place(column, position))));
    Ok(())
}

pub(crate) fn logged_place(column: Option<ColumnId>, position: Option<String>) -> Option<Place> {
    Some(Place { column: column?, position: position?, moved_at: None })
}

/// An unused key for a slot. Hidden and trashed cards count as neighbours, so none of them has to move. If the card
/// to go above has left the column in the meantime, the slot is the bottom.
pub(crate) async fn free_position(change: &mut Change<'_>, slot: Slot) -> Result<String> {
    loop {
        let around = query!(
            "with anchor as (select (select position from notes where id = $2 and column_id = $1) as high)
             select high, (select max(position) from notes where column_id = $1 and position < coalesce(high, '~')) as low
             from anchor",
            slot.column.as_str(),
            slot.before as _,
        )
        .fetch_one(change.db())
        .await?;
        let key = position::between(around.low.as_deref(), around.high.as_deref());
        if key.len() <= position::MAX_LENGTH {
            return Ok(key);
        }
        renumber(change, slot.column).await?;
    }
}

async fn renumber(change: &mut Change<'_>, column: ColumnId) -> Result<()> {
    let ids = query_scalar!("select id from notes where column_id = $1 order by position", column.as_str())
        .fetch_all(change.db())
        .await?;
    let keys: Vec<_> = position::sequence().take(ids.len()).collect();
    query!(
        "update notes set position = key from unnest($1::text[], $2::text[]) as new (id, key) where notes.id = new.id",
        &ids,
        &keys
    )
    .execute(change.db())
    .await?;
    Ok(())
}
