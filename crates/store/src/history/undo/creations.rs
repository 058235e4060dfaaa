//! Puts the notes that a change brought in the trash, however many they are, unless they have been worked on since.

use std::collections::HashSet;

use domain::{NoteId, Result};
use sqlx::query_scalar;

use crate::{change::Change, rows::trash};

/// Returns the notes that stay, because they or a note inside them have been worked on since the change `number`.
pub async fn discard(change: &mut Change<'_>, number: i64, notes: &[NoteId]) -> Result<HashSet<NoteId>> {
    if notes.is_empty() {
        return Ok(HashSet::new());
    }
    let in_use = in_use_since(change, number, if let [only] = notes { Some(*only) } else { None }).await?;
    let (stay, go): (Vec<NoteId>, Vec<_>) = notes.iter().partition(|note| in_use.contains(note));
    trash::trash(change, &go).await?;
    Ok(stay.into_iter().collect())
}

/// The notes outside the trash that have been changed since, and the notes that they are inside.
///
/// Somebody who takes back a note that they made on its own, `only`, knows what they wrote in it, so that does not count.
/// The assistant and its user are different authors, so if the assistant made the note and the user then edited it, it
/// stays.
async fn in_use_since(change: &mut Change<'_>, number: i64, only: Option<NoteId>) -> Result<HashSet<NoteId>> {
    let notes = query_scalar!(
        r#"with recursive in_use (id) as (
               select subject_id from changes first, changes later join change_entries e using (workspace_id, number)
               where (first.workspace_id, first.number) = ($1, $2) and later.workspace_id = $1 and later.number > $2
                 and not later.undone and not later.superseded and later.action <> 'undo'
                 and subject = 'note' and field not in ('relinked', 'trashed', 'hidden')
                 and (select trashed_at is null from notes where id = subject_id)
                 and (subject_id is distinct from $3 or first.action = 'import'
                      or (later.user_id, later.surface) is distinct from (first.user_id, first.surface))
               union
               select (select coalesce(parent_id, (select board_note_id from columns where id = column_id)) from notes where id = in_use.id)
               from in_use where id is not null
           )
           select id as "id!: NoteId" from in_use where id is not null"#,
        change.workspace(),
        number,
        only as _,
    );
    Ok(notes.fetch_all(change.db()).await?.into_iter().collect())
}
