//! Moves notes into and out of the trash, and deletes them. A note takes the cards of its board along.

use domain::{Error, FileId, NoteId, Problem, Result};
use sqlx::{query, query_scalar};

use super::{cards, files};
use crate::change::{Change, Diff, NoteField};

/// Moves a note to the trash with the cards of its board, and returns how many notes that was.
pub(crate) async fn trash(change: &mut Change<'_>, id: NoteId) -> Result<usize> {
    if change.note(id).await?.trashed {
        return Ok(0);
    }
    let family = with_descendants(change, id, false).await?;
    let hidden = query_scalar!(
        "update notes set trashed_at = now(), trashed_along = id <> $1 where id = any($2) returning out_of_sight",
        id.as_str(),
        &family as _
    )
    .fetch_all(change.db())
    .await?;
    family.iter().for_each(|id| change.record_note(*id, NoteField::Trashed(Diff::switched(true))));
    Ok(hidden.into_iter().filter(|hidden| !(*hidden && change.for_ai)).count())
}

/// Restores a note with the cards that went along with it. Call [`leave_trashed_board`] once every note is back.
pub(crate) async fn restore(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    if change.note(id).await?.trashed {
        let family = with_descendants(change, id, true).await?;
        query!("update notes set trashed_at = null, trashed_along = false where id = any($1)", &family as _)
            .execute(change.db())
            .await?;
        // The cards first, so that undoing, which reads backwards, starts with the note that takes them along.
        family.into_iter().rev().for_each(|id| change.record_note(id, NoteField::Trashed(Diff::switched(false))));
    }
    Ok(())
}

pub(crate) async fn leave_trashed_board(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    let note = change.note(id).await?;
    let Some(column) = note.column else { return Ok(()) };
    match change.column(column).await {
        Err(Error::Invalid(Problem::InTrash)) => cards::place(change, id, &note, None).await,
        other => other.map(drop),
    }
}

pub async fn delete(change: &mut Change<'_>, mut doomed: Vec<NoteId>) -> Result<()> {
    doomed.sort();
    doomed.dedup();
    // Cards that were trashed on their own outlive their board, as plain notes.
    query!(
        "with gone as (select id from columns where board_note_id = any($1)),
              parts as (
                  select id from gone union all select id from views where board_note_id = any($1)
                  union all select subject_id from change_entries
                  where workspace_id = $2 and field = 'row' and after = 'null' and before#>>'{board,note}' = any($1)
              ),
              erased as (delete from change_entries where subject_id = any($1 || array(select id from parts)))
         update notes set column_id = null, position = null, moved_at = null where column_id in (select id from gone)",
        &doomed as _,
        change.workspace(),
    )
    .execute(change.db())
    .await?;
    let attached = query_scalar!(
        r#"select file_id as "id!: FileId" from attachments where note_id = any($1)
           union select file_id from detached_files where note_id = any($1)"#,
        &doomed as _
    );
    let attached = attached.fetch_all(change.db()).await?;
    query!("delete from notes where id = any($1)", &doomed as _).execute(change.db()).await?;
    files::delete_unattached(change, &attached).await?;
    doomed.into_iter().for_each(|id| change.record_note(id, NoteField::Deleted(Diff::added(true))));
    Ok(())
}

/// A note and the cards of its board, at any depth. With `in_trash` those that were trashed along with it, and
/// otherwise those outside the trash.
pub(crate) async fn with_descendants(change: &mut Change<'_>, id: NoteId, in_trash: bool) -> Result<Vec<NoteId>> {
    let family = query_scalar!(
        r#"with recursive family (id) as (
               select $1::text collate "C"
               union
               select n.id from family join columns c on c.board_note_id = family.id join notes n on n.column_id = c.id
               where case when $2 then n.trashed_along else n.trashed_at is null end
           )
           select id as "id!: NoteId" from family"#,
        id.as_str(),
        in_trash,
    );
    Ok(family.fetch_all(change.db()).await?)
}
