//! Stores the chunks of files, and attaches files to notes.

use domain::{Attachment, Error, FileId, Limited, NoteId, Result, body, limits};
use sqlx::{PgExecutor, query, query_scalar};

use crate::change::{Change, Diff, NoteField};

pub(crate) const CHUNK_BYTES: usize = 256 * 1024;

pub(crate) async fn insert_chunk(db: impl PgExecutor<'_>, file: FileId, ordinal: i32, bytes: &[u8]) -> Result<()> {
    query!("insert into file_chunks values ($1, $2, $3)", file.as_str(), ordinal, bytes).execute(db).await?;
    Ok(())
}

/// The media type of a picture that is safe to show. That rules out SVG, which can hold a script.
pub(crate) fn image_type(start: &[u8]) -> Option<&'static str> {
    let found = infer::get(start)?.mime_type();
    ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp"].contains(&found).then_some(found)
}

/// Attaches a file whose chunks are all stored. The caller has checked that the actor can reach the note.
pub(crate) async fn attach_new(change: &mut Change<'_>, note: NoteId, file: &Attachment) -> Result<()> {
    let Attachment { id, size, image_type, .. } = file;
    query!("update files set size = $2, image_type = $3 where id = $1", id.as_str(), size, image_type.as_deref())
        .execute(change.db())
        .await?;
    attach(change, note, *id).await
}

pub(crate) async fn attach(change: &mut Change<'_>, note: NoteId, file: FileId) -> Result<()> {
    let others = query_scalar!(
        r#"select (select count(*) from attachments where note_id = $1 and file_id <> $2) as "count!" from files where id = $2"#,
        note.as_str(),
        file.as_str(),
    );
    let others = others.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
    Limited::Items.check(others as usize + 1, limits::FILES_PER_NOTE)?;
    query!(
        "with back as (delete from detached_files where note_id = $1 and file_id = $2)
         insert into attachments values ($1, $2) on conflict do nothing",
        note.as_str(),
        file.as_str(),
    )
    .execute(change.db())
    .await?;
    change.record_note(note, NoteField::Attachment(Diff::added(file)));
    change.touch(&[note]).await
}

pub(crate) async fn detach(change: &mut Change<'_>, note: NoteId, file: FileId) -> Result<()> {
    let detached = query!(
        "with removed as (delete from attachments where note_id = $1 and file_id = $2 returning *)
         insert into detached_files select * from removed on conflict (note_id, file_id) do update set detached_at = now()",
        note.as_str(),
        file.as_str(),
    );
    if detached.execute(change.db()).await?.rows_affected() > 0 {
        change.record_note(note, NoteField::Attachment(Diff::removed(file)));
        change.touch(&[note]).await?;
    }
    Ok(())
}

/// Attaches the files that the text links to, so that they outlast the note that they were copied from.
pub(crate) async fn attach_linked(change: &mut Change<'_>, note: NoteId, markdown: &str) -> Result<()> {
    let mut ids = body::files(markdown);
    ids.truncate(limits::FILES_PER_NOTE);
    if !ids.is_empty() {
        query!(
            "insert into attachments select distinct $3, file_id
             from attachments join visible_notes($1, $2, $5) n on n.id = note_id where file_id = any($4) on conflict do nothing",
            change.workspace(),
            change.user(),
            note.as_str(),
            &ids as _,
            change.for_ai,
        )
        .execute(change.db())
        .await?;
    }
    Ok(())
}

pub(crate) async fn delete_unattached(change: &mut Change<'_>, ids: &[FileId]) -> Result<()> {
    query!(
        "delete from files where id = any($1) and not exists (select from attachments where file_id = id)
           and not exists (select from detached_files where file_id = id)",
        ids as _
    )
    .execute(change.db())
    .await?;
    Ok(())
}
