//! Puts the notes that a change created in the trash, however many they are.

use std::collections::HashSet;

use domain::{NoteId, Result};
use sqlx::query_scalar;

use crate::{
    change::{Change, Diff, NoteField},
    rows::trash,
};

/// Returns the notes that stay, because somebody else has worked on them or on a card of their board.
pub async fn discard(change: &mut Change<'_>, number: i64, notes: &[NoteId]) -> Result<HashSet<NoteId>> {
    if notes.is_empty() {
        return Ok(HashSet::new());
    }
    let (touched, mut kept) = (touched_since(change, number).await?, HashSet::new());
    let owners = query_scalar!(
        r#"select id as "id!: NoteId" from unnest($1::text[]) with ordinality as made (id, place) join notes using (id)
           where has_board order by place"#,
        notes as _,
    );
    for owner in owners.fetch_all(change.db()).await? {
        match trash::with_descendants(change, owner, false).await?.iter().any(|note| touched.contains(note)) {
            true => _ = kept.insert(owner),
            false => _ = trash::trash(change, owner).await?,
        }
    }
    let (stay, go): (Vec<NoteId>, Vec<_>) = notes.iter().partition(|note| touched.contains(note));
    let gone = query_scalar!(
        r#"update notes set trashed_at = now() where id = any($1) and trashed_at is null and not has_board
           returning id as "id: NoteId""#,
        &go as _,
    );
    for id in gone.fetch_all(change.db()).await? {
        change.record_note(id, NoteField::Trashed(Diff::switched(true)));
    }
    kept.extend(stay);
    Ok(kept)
}

/// The notes that anybody but the change's author has changed since. The assistant and its user count as different
/// authors, so if the assistant made a note and the user then edited it, Undo leaves the note alone.
async fn touched_since(change: &mut Change<'_>, number: i64) -> Result<HashSet<NoteId>> {
    let touched = query_scalar!(
        r#"select distinct subject_id as "id: NoteId"
           from changes first, change_entries e join changes later using (workspace_id, number)
           where (first.workspace_id, first.number) = ($1, $2) and e.workspace_id = $1 and e.number > $2 and subject = 'note'
             and field not in ('relinked', 'trashed', 'hidden') and not later.undone and not later.superseded
             and later.action <> 'undo' and (later.user_id, later.surface) is distinct from (first.user_id, first.surface)"#,
        change.workspace(),
        number,
    );
    Ok(touched.fetch_all(change.db()).await?.into_iter().collect())
}
