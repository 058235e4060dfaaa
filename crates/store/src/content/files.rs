//! Uploading and removing attachments. A file arrives a chunk at a time, so no transaction waits for a client.

use domain::{Attachment, Error, FileId, Limited, NoteId, Problem, Result, limits, text};
use sqlx::query;

use crate::{
    change::{Actor, Change},
    db::{Store, on_constraint},
    rows::files::{self, CHUNK_BYTES},
};

/// A file that was taken off its note can be put back for this long.
const DETACHED_DAYS: i32 = 30;

/// A file on its way in, which nobody can see until it is attached.
pub struct Upload<'a> {
    store: &'a Store,
    file: Attachment,
    /// The bytes received since the last whole chunk.
    pending: Vec<u8>,
    chunks: i32,
}

impl Change<'_> {
    pub async fn remove_attachment(&mut self, note: NoteId, file: FileId) -> Result<()> {
        self.live_note(note).await?;
        files::detach(self, note, file).await?;
        Ok(())
    }
}

impl Store {
    /// [`Store::finish_upload`] must follow the last byte.
    pub async fn begin_upload(&self, actor: &Actor, note: NoteId, name: &str) -> Result<Upload<'_>> {
        self.begin_upload_as(actor, FileId::random(), note, name).await
    }

    /// Under an id that a browser has chosen. It replaces an upload of that id that was cut off.
    pub async fn begin_upload_as(&self, actor: &Actor, id: FileId, note: NoteId, name: &str) -> Result<Upload<'_>> {
        if self.summaries(actor, &[note]).await?.pop().ok_or(Error::NotFound)?.trashed {
            return Err(Problem::InTrash.into());
        }
        if actor.may_write {
            query!(
                "delete from files where id = $1 and workspace_id = $2 and size is null",
                id.as_str(),
                actor.workspace.as_str()
            )
            .execute(&self.pool)
            .await?;
        }
        let file = self.new_file(actor, id, name).await?;
        // Keeps a blank note from being discarded meanwhile.
        query!("insert into attachments values ($1, $2)", note.as_str(), file.id.as_str()).execute(&self.pool).await?;
        Ok(Upload::new(self, file))
    }

    pub async fn finish_upload(&self, actor: &Actor, note: NoteId, upload: &mut Upload<'_>) -> Result<Attachment> {
        let file = upload.flush().await?;
        let mut change = self.begin_change(actor, "attach_file").await?;
        change.note(note).await?;
        files::attach_new(&mut change, note, &file).await?;
        change.commit(()).await?;
        Ok(file)
    }

    /// Inserts a file that has no bytes yet. It also deletes unfinished uploads, and files that were detached long ago.
    pub(crate) async fn new_file(&self, actor: &Actor, id: FileId, name: &str) -> Result<Attachment> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        let file = Attachment { id, name: text::checked_name(name)?, size: 0, image_type: None };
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
        let created = created.execute(&self.pool).await.map_err(on_constraint("files_pkey", Error::Conflict))?;
        if created.rows_affected() == 0 { Err(Error::Forbidden) } else { Ok(file) }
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
            self.file.image_type = files::image_type(chunk).map(str::to_owned);
        }
        files::insert_chunk(&self.store.pool, self.file.id, self.chunks, chunk).await?;
        self.pending.drain(..chunk.len());
        self.chunks += 1;
        Ok(())
    }
}
