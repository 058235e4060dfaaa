//! Puts the notes that a change created in the trash, however many they are.

use std::collections::HashSet;

use domain::{NoteId, Result};
use serde_json::json;
use sqlx::query_scalar;

use crate::{
    change::{Change, Subject},
    trash,
};

/// Returns those that stay, because somebody else has worked on them or on a card of their board.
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
        match trash::family(change, owner, false).await?.iter().any(|note| touched.contains(note)) {
            true => _ = kept.insert(owner),
            false => _ = trash::put_in(change, owner).await?,
        }
    }
    let (stay, go): (Vec<NoteId>, Vec<_>) = notes.iter().partition(|note| touched.contains(note));
    let gone = query_scalar!(
        r#"update notes set trashed_at = now() where id = any($1) and trashed_at is null and not has_board
           returning id as "id: NoteId""#,
        &go as _,
    );
    for id in gone.fetch_all(change.db()).await? {
        change.record(Subject::Note(id), "trashed", json!(false), json!(true));
    }
    kept.extend(stay);
    Ok(kept)
}

/// By anybody but the change's author. To a model, its user is somebody else.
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
