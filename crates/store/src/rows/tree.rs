//! Which note is inside which. A note is inside its parent, and a card is inside the note that owns its board.

use domain::{Limited, NoteId, Problem, Result, limits};
use sqlx::{query, query_scalar};

use crate::change::{Change, Diff, NoteField};

/// Refuses to put `notes` inside `outer` if that is inside one of them, or if they would lie too deep.
pub(crate) async fn check_room(change: &mut Change<'_>, notes: &[NoteId], outer: NoteId) -> Result<()> {
    let above = containers(change, outer).await?;
    if above.iter().any(|id| notes.contains(id)) {
        return Err(Problem::TreeCycle.into());
    }
    let height = query_scalar!(
        r#"with recursive inside (id, has_board, depth) as (
               select id, has_board, 1 from notes where id = any($1)
               union all
               select below.*, depth + 1 from inside, lateral (
                   select id, has_board from notes where parent_id = inside.id
                   union all select n.id, n.has_board from columns c join notes n on n.column_id = c.id
                   where inside.has_board and c.board_note_id = inside.id
               ) below
           )
           select coalesce(max(depth), 1) as "height!" from inside"#,
        notes as _,
    );
    Limited::TreeDepth.check(above.len() + height.fetch_one(change.db()).await? as usize, limits::TREE_DEPTH)
}

/// A note, the note that it is inside, and so on outwards.
async fn containers(change: &mut Change<'_>, note: NoteId) -> Result<Vec<NoteId>> {
    let outer = query_scalar!(
        r#"with recursive outside (id) as (
               select $1::text collate "C"
               union
               select (select coalesce(parent_id, (select board_note_id from columns where id = column_id)) from notes where id = outside.id)
               from outside where id is not null
           )
           select id as "id!: NoteId" from outside where id is not null"#,
        note.as_str(),
    );
    Ok(outer.fetch_all(change.db()).await?)
}

/// Stores a parent that has been checked, and logs that. None of the notes may be a card.
pub(crate) async fn set_parent(change: &mut Change<'_>, notes: &[NoteId], parent: Option<NoteId>) -> Result<()> {
    if notes.is_empty() {
        return Ok(());
    }
    change.plan_for(notes.len()).await?;
    let changed = query!(
        r#"update notes set parent_id = $2 from (select id, parent_id from notes where id = any($1)) old
           where notes.id = old.id and old.parent_id is distinct from $2
           returning notes.id as "id: NoteId", old.parent_id as "before: NoteId""#,
        notes as _,
        parent as _,
    );
    for note in changed.fetch_all(change.db()).await? {
        change.record_note(note.id, NoteField::Parent(Diff::new(note.before, parent)));
    }
    Ok(())
}
