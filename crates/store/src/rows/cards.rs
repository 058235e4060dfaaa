//! Putting notes in columns, and taking them out.

use domain::position;
use domain::{BoardRef, ColumnId, Error, Limited, NoteId, Problem, Result, Slot, limits};
use sqlx::{query, query_scalar};

use super::{notes::NoteState, tree};
use crate::change::{Change, Diff, NoteField, Place};

/// Refuses to put a note on the board of `owner` if that is inside it or nested too deep.
pub(crate) async fn check_nesting(change: &mut Change<'_>, note: &NoteState, owner: NoteId) -> Result<()> {
    if note.has_board {
        check_boards(change, note.id, owner).await?;
    }
    if note.has_board || note.has_children { tree::check_room(change, &[note.id], owner).await } else { Ok(()) }
}

async fn check_boards(change: &mut Change<'_>, card: NoteId, owner: NoteId) -> Result<()> {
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

/// The board of a slot's column, which must be one that the actor can put cards on, and an unused position there.
pub(crate) async fn reach(change: &mut Change<'_>, slot: Slot) -> Result<(BoardRef, String)> {
    // One statement, since other writers are waiting.
    let found = query!(
        r#"with anchor as (select (select position from notes where id = $4 and column_id = $3) as high)
           select board_note_id as "owner: NoteId", high,
               (select trashed_at is not null from visible_notes($1, $2, $5) where id = board_note_id and has_board) as is_trashed,
               (select max(position) from notes where column_id = $3 and position < coalesce(high, '~')) as low
           from columns, anchor where workspace_id = $1 and id = $3"#,
        change.workspace(),
        change.user(),
        slot.column.as_str(),
        slot.before as _,
        change.for_ai,
    );
    let found = found.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    match (found.owner, found.is_trashed) {
        (Some(_), None) => return Err(Error::NotFound),
        (_, Some(true)) => return Err(Problem::InTrash.into()),
        _ => {}
    }
    let key = position::between(found.low.as_deref(), found.high.as_deref());
    let key = if key.len() <= position::MAX_LENGTH { key } else { free_position(change, slot).await? };
    Ok((BoardRef::of(found.owner), key))
}

/// Moves every card of a column, those in the trash or hidden too, to the bottom of another or off the board.
pub(crate) async fn move_all(change: &mut Change<'_>, from: ColumnId, to: Option<ColumnId>) -> Result<()> {
    let cards = query!(
        r#"select id as "id: NoteId", position as "position!", moved_at from notes where column_id = $1 order by position"#,
        from.as_str(),
    );
    let cards = cards.fetch_all(change.db()).await?;
    let first = match to {
        Some(column) => Some(free_position(change, Slot { column, before: None }).await?),
        None => None,
    };
    let mut positions = std::iter::successors(first, |last| Some(position::between(Some(last), None)));
    let moves = cards.into_iter().map(|card| Move {
        id: card.id,
        from: Some(Place { column: from, position: card.position, moved_at: card.moved_at }),
        to: logged_place(to, positions.next()),
    });
    let moves = moves.collect();
    put(change, moves).await
}

/// One card's way from one place to another. If the new place says when the card entered it, that time is kept.
pub(crate) struct Move {
    id: NoteId,
    from: Option<Place>,
    to: Option<Place>,
}

impl Move {
    pub fn of(note: &NoteState, to: Option<Place>) -> Self {
        let from = logged_place(note.column, note.position.clone());
        Self { id: note.id, from: from.map(|place| Place { moved_at: note.moved_at, ..place }), to }
    }
}

/// Stores the cards' columns and positions, and logs that. No other card may have one of those positions.
pub(crate) async fn put(change: &mut Change<'_>, moves: Vec<Move>) -> Result<()> {
    if moves.is_empty() {
        return Ok(());
    }
    change.plan_for(moves.len()).await?;
    let places = || moves.iter().map(|it| it.to.as_ref());
    // Reordering a column changes neither when the card entered it nor when the note was last updated.
    query!(
        "update notes set column_id = new.place, position = key,
             moved_at = case when place is not null then coalesce(entered, case when column_id = place then moved_at end, now()) end,
             updated_at = case when column_id is not distinct from place then updated_at else now() end
         from unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[]) as new (id, place, key, entered)
         where notes.id = new.id",
        &moves.iter().map(|it| it.id).collect::<Vec<_>>() as _,
        &places().map(|place| Some(place?.column)).collect::<Vec<_>>() as _,
        &places().map(|place| Some(place?.position.as_str())).collect::<Vec<_>>() as _,
        &places().map(|place| place?.moved_at).collect::<Vec<_>>() as _,
    )
    .execute(change.db())
    .await?;
    for Move { id, from, to } in moves {
        let stays = |from: &Place| to.as_ref().is_some_and(|to| to.column == from.column);
        let from = from.map(|from| Place { moved_at: from.moved_at.filter(|_| !stays(&from)), ..from });
        change.record_note(id, NoteField::Place(Diff::new(from, to.map(|to| Place { moved_at: None, ..to }))));
    }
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
    let ids = query_scalar!(
        r#"select id as "id: NoteId" from notes where column_id = $1 order by position"#,
        column.as_str()
    )
    .fetch_all(change.db())
    .await?;
    let keys: Vec<_> = position::sequence().take(ids.len()).collect();
    query!(
        "update notes set position = key from unnest($1::text[], $2::text[]) as new (id, key) where notes.id = new.id",
        &ids as _,
        &keys
    )
    .execute(change.db())
    .await?;
    change.marked.extend(ids);
    Ok(())
}
