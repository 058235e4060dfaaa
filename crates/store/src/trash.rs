//! The trash. A note takes the cards of its board along, at any depth, and brings them back.

use domain::{Error, FileId, Limited, NoteId, Problem, Result, limits};
use serde_json::{Value, json};
use sqlx::{query, query_scalar};

use crate::{
    Actor, Store, Written, cards,
    change::{Change, Subject, begin},
    files,
};

impl Store {
    /// Returns how many notes went, the cards of their boards included.
    pub async fn trash_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<usize>> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        let mut change = begin!(self, actor, "trash_notes");
        let mut count = 0;
        for &id in ids {
            count += put_in(&mut change, id).await?;
        }
        change.commit(count).await
    }

    /// A card returns to its place, unless its board is still in the trash: then it returns as a plain note.
    pub async fn restore_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        let mut change = begin!(self, actor, "restore_notes");
        for &id in ids {
            take_out(&mut change, id).await?;
        }
        for &id in ids {
            leave_trashed_board(&mut change, id).await?;
        }
        change.commit(()).await
    }

    /// Deletes notes that are in the trash, with their versions, their files and all that the log says of them.
    pub async fn delete_notes(&self, actor: &Actor, ids: &[NoteId]) -> Result<Written<()>> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        actor.must_be_person()?;
        let mut change = begin!(self, actor, "delete_notes");
        let mut doomed = Vec::new();
        for &id in ids {
            if !change.note(id).await?.trashed {
                return Err(Error::Conflict);
            }
            doomed.extend(family(&mut change, id, true).await?);
        }
        delete(&mut change, doomed).await?;
        change.commit(()).await
    }

    /// Deletes all that is in the trash, and returns how many notes that was.
    pub async fn empty_trash(&self, actor: &Actor) -> Result<Written<usize>> {
        actor.must_be_person()?;
        let mut change = begin!(self, actor, "empty_trash");
        let doomed = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $3) where trashed_at is not null"#,
            change.workspace(),
            change.user(),
            change.for_ai,
        );
        let doomed = doomed.fetch_all(change.db()).await?;
        let count = doomed.len();
        delete(&mut change, doomed).await?;
        change.commit(count).await
    }

    /// Deletes a note that was created empty and that nobody has touched since. Any other is left alone.
    pub async fn discard_blank(&self, actor: &Actor, id: NoteId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "discard_blank");
        let blank = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $4) n
               where id = $3 and title = '' and body = '' and updated_at = created_at and trashed_at is null
                 and not has_board and not pinned and not exists (select from attachments where note_id = n.id)
                 and not exists (select from comments where note_id = n.id)"#,
            change.workspace(),
            change.user(),
            id.as_str(),
            change.for_ai,
        );
        let blank = blank.fetch_all(change.db()).await?;
        delete(&mut change, blank).await?;
        change.commit(()).await
    }
}

/// Returns how many notes went.
pub(crate) async fn put_in(change: &mut Change<'_>, id: NoteId) -> Result<usize> {
    if change.note(id).await?.trashed {
        return Ok(0);
    }
    let family = family(change, id, false).await?;
    let hidden = query_scalar!(
        "update notes set trashed_at = now(), trashed_along = id <> $1 where id = any($2) returning out_of_sight",
        id.as_str(),
        &family as _
    )
    .fetch_all(change.db())
    .await?;
    family.iter().for_each(|id| change.record(Subject::Note(*id), "trashed", json!(false), json!(true)));
    Ok(hidden.into_iter().filter(|hidden| !(*hidden && change.for_ai)).count())
}

/// [`leave_trashed_board`] must follow, once all that is coming back is back.
pub(crate) async fn take_out(change: &mut Change<'_>, id: NoteId) -> Result<()> {
    if change.note(id).await?.trashed {
        let family = family(change, id, true).await?;
        query!("update notes set trashed_at = null, trashed_along = false where id = any($1)", &family as _)
            .execute(change.db())
            .await?;
        // The cards first, so that undoing, which reads backwards, starts with the note that takes them along.
        family.into_iter().rev().for_each(|id| change.record(Subject::Note(id), "trashed", json!(true), json!(false)));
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

async fn delete(change: &mut Change<'_>, mut doomed: Vec<NoteId>) -> Result<()> {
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
    doomed.into_iter().for_each(|id| change.record(Subject::Note(id), "deleted", Value::Null, json!(true)));
    Ok(())
}

/// A note and the cards inside its board at any depth: those that went to the trash with it, or those outside it.
pub(crate) async fn family(change: &mut Change<'_>, id: NoteId, in_trash: bool) -> Result<Vec<NoteId>> {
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
