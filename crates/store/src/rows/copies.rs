//! Makes a note that takes after another.

use domain::{NoteId, Result};
use sqlx::query;

use super::new_notes::{self, NewNote};
use crate::change::Change;

/// It gets the original's tags and files, is hidden from AI if that is, and gets the values that it has not been given.
pub(crate) async fn copy(change: &mut Change<'_>, original: NoteId, new: NewNote) -> Result<NoteId> {
    let id = new_notes::create(change, new).await?;
    query!(
        "with tags as (insert into note_tags select $2, tag_id from note_tags where note_id = $1 on conflict do nothing),
              files as (insert into attachments select $2, file_id from attachments where note_id = $1 on conflict do nothing),
              hidden as (update notes set hidden_from_ai = (
                  select hidden_from_ai or (out_of_sight and schedule->'template' = 'true') is true from notes where id = $1
              ) where id = $2),
              links as (
                  update note_links copy set target_id = original.target_id from note_links original
                  where copy.note_id = $2 and original.note_id = $1 and original.name_key = copy.name_key
              )
         insert into property_values
         select $2, property_id, text, number, date, checked, choices, folded, at from property_values where note_id = $1
         on conflict do nothing",
        original.as_str(),
        id.as_str(),
    )
    .execute(change.db())
    .await?;
    change.visibility_is_stale = true;
    Ok(id)
}
