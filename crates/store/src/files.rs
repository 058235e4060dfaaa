//! Files attached to notes. They go in and come out a chunk at a time, and no transaction waits on a client.

use domain::{Attachment, Error, FileId, Limited, NoteId, Problem, Result, body, limits, text};
use serde_json::{Value, json};
use sqlx::{PgExecutor, query, query_as, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
};

pub(crate) const CHUNK_BYTES: usize = 256 * 1024;

/// A file that was taken off its note can be put back for this long.
const DETACHED_DAYS: i32 = 30;

/// A file on its way in, which nobody can see until it is attached.
pub struct Upload<'a> {
    store: &'a Store,
    file: Attachment,
    /// What has come since the last whole chunk.
    pending: Vec<u8>,
    chunks: i32,
}

impl Store {
    /// [`Store::finish_upload`] must follow the last byte.
    pub async fn begin_upload(&self, actor: &Actor, note: NoteId, name: &str) -> Result<Upload<'_>> {
        if self.summaries(actor, &[note]).await?.pop().ok_or(Error::NotFound)?.trashed {
            return Err(Problem::InTrash.into());
        }
        let file = self.new_file(actor, name).await?;
        // Keeps a blank note from being discarded meanwhile.
        query!("insert into attachments values ($1, $2)", note.as_str(), file.id.as_str()).execute(&self.pool).await?;
        Ok(Upload::new(self, file))
    }

    pub async fn finish_upload(&self, actor: &Actor, note: NoteId, upload: &mut Upload<'_>) -> Result<Attachment> {
        let file = upload.flush().await?;
        let mut change = self.begin_change(actor, "attach_file").await?;
        change.note(note).await?;
        attach_new(&mut change, note, &file).await?;
        change.commit(()).await?;
        Ok(file)
    }

    /// Each new file clears away those that were cut short or never attached, and those that were detached long ago.
    pub(crate) async fn new_file(&self, actor: &Actor, name: &str) -> Result<Attachment> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        let file = Attachment { id: FileId::random(), name: text::checked_name(name)?, size: 0, image_type: None };
        let created = query!(
            "with abandoned as (delete from files where size is null and created_at < now() - interval '1 day'),
                  detached as (
                      delete from files where not exists (select from attachments where file_id = id) and id in (
                          select file_id from detached_files group by 1 having max(detached_at) < now() - make_interval(days => $5)
                      )
                  )
             insert into files (id, workspace_id, name)
             select $1, workspace_id, $4 from members where workspace_id = $2 and user_id = $3 and role <> 'viewer'",
            file.id.as_str(),
            actor.workspace.as_str(),
            actor.user.as_str(),
            file.name,
            DETACHED_DAYS,
        );
        if created.execute(&self.pool).await?.rows_affected() == 0 { Err(Error::Forbidden) } else { Ok(file) }
    }

    /// Oldest first.
    pub async fn attachments(&self, actor: &Actor, note: NoteId) -> Result<Vec<Attachment>> {
        let files = query_as!(
            Attachment,
            r#"select f.id as "id: FileId", name, size as "size!", image_type
               from visible_notes($1, $2, $4) n join attachments on note_id = n.id join files f on f.id = file_id
               where n.id = $3 and size is not null order by f.created_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
            actor.is_ai(),
        );
        Ok(files.fetch_all(&self.pool).await?)
    }

    /// A file of some note that the actor may see, with a reader for its bytes.
    pub async fn file(&self, actor: &Actor, id: FileId) -> Result<(Attachment, Download)> {
        let file = query_as!(
            Attachment,
            r#"select id as "id: FileId", name, size as "size!", image_type from files
               where id = $3 and size is not null
                 and exists (select from attachments join visible_notes($1, $2, $4) n on n.id = note_id where file_id = $3)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
            actor.is_ai(),
        );
        let file = file.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        Ok((file, Download::new(self, id)))
    }

    pub async fn remove_attachment(&self, actor: &Actor, note: NoteId, file: FileId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "remove_attachment");
        change.live_note(note).await?;
        detach(&mut change, note, file).await?;
        change.commit(()).await
    }
}

impl<'a> Upload<'a> {
    pub(crate) fn new(store: &'a Store, file: Attachment) -> Self {
        Self { store, file, pending: Vec::new(), chunks: 0 }
    }

    pub async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.size += bytes.len() as i64;
        Limited::File.check(self.file.size as usize, limits::FILE_BYTES)?;
        self.pending.extend(bytes);
        while self.pending.len() >= CHUNK_BYTES {
            self.store_chunk().await?;
        }
        Ok(())
    }

    pub(crate) async fn flush(&mut self) -> Result<Attachment> {
        if !self.pending.is_empty() {
            self.store_chunk().await?;
        }
        Ok(self.file.clone())
    }

    pub async fn abandon(self) -> Result<()> {
        query!("delete from files where id = $1 and size is null", self.file.id.as_str())
            .execute(&self.store.pool)
            .await?;
        Ok(())
    }

    async fn store_chunk(&mut self) -> Result<()> {
        let chunk = &self.pending[..self.pending.len().min(CHUNK_BYTES)];
        if self.chunks == 0 {
            self.file.image_type = image_type(chunk).map(str::to_owned);
        }
        insert_chunk(&self.store.pool, self.file.id, self.chunks, chunk).await?;
        self.pending.drain(..chunk.len());
        self.chunks += 1;
        Ok(())
    }
}

pub(crate) async fn insert_chunk(db: impl PgExecutor<'_>, file: FileId, ordinal: i32, bytes: &[u8]) -> Result<()> {
    query!("insert into file_chunks values ($1, $2, $3)", file.as_str(), ordinal, bytes).execute(db).await?;
    Ok(())
}

/// `None` after the last.
pub(crate) async fn chunk(db: impl PgExecutor<'_>, file: FileId, ordinal: i32) -> Result<Option<Vec<u8>>> {
    let chunk =
        query_scalar!("select bytes from file_chunks where file_id = $1 and ordinal = $2", file.as_str(), ordinal);
    Ok(chunk.fetch_optional(db).await?)
}

/// Only formats that cannot hold a script, which rules out SVG.
pub(crate) fn image_type(start: &[u8]) -> Option<&'static str> {
    let found = infer::get(start)?.mime_type();
    ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp"].contains(&found).then_some(found)
}

pub struct Download {
    store: Store,
    id: FileId,
    next: i32,
}

impl Download {
    pub(crate) fn new(store: &Store, id: FileId) -> Self {
        Self { store: store.clone(), id, next: 0 }
    }

    pub async fn whole(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            bytes.extend(chunk);
        }
        Ok(bytes)
    }

    /// `None` after the last.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        self.next += 1;
        chunk(&self.store.pool, self.id, self.next - 1).await
    }
}

/// Makes a file whose chunks are all stored visible, on a note that has been found.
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
    change.record(Subject::Note(note), "attachment", Value::Null, json!(file));
    change.touch(note).await
}

pub(crate) async fn detach(change: &mut Change<'_>, note: NoteId, file: FileId) -> Result<()> {
    let detached = query!(
        "with removed as (delete from attachments where note_id = $1 and file_id = $2 returning *)
         insert into detached_files select * from removed on conflict (note_id, file_id) do update set detached_at = now()",
        note.as_str(),
        file.as_str(),
    );
    if detached.execute(change.db()).await?.rows_affected() > 0 {
        change.record(Subject::Note(note), "attachment", json!(file), Value::Null);
        change.touch(note).await?;
    }
    Ok(())
}

/// Attaches the files that the text links to, so that they outlast the note that they were copied from.
pub(crate) async fn adopt(change: &mut Change<'_>, note: NoteId, markdown: &str) -> Result<()> {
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
