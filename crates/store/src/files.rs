//! Files attached to notes. They go in and come out a chunk at a time, and no transaction waits on a client.

use domain::{Attachment, Error, FileId, Limited, NoteId, Problem, Result, body, limits, text};
use serde_json::{Value, json};
use sqlx::{query, query_as, query_scalar};

use crate::{
    Actor, Store, Written,
    change::{Change, Subject, begin},
};

const CHUNK_BYTES: usize = 256 * 1024;

/// A file on its way in, which nobody can see until it is finished.
pub struct Upload<'a> {
    store: &'a Store,
    actor: &'a Actor,
    note: NoteId,
    file: Attachment,
    /// What has come since the last whole chunk.
    pending: Vec<u8>,
    chunks: i32,
}

impl Store {
    pub async fn begin_upload<'a>(&'a self, actor: &'a Actor, note: NoteId, name: &str) -> Result<Upload<'a>> {
        if !actor.may_write {
            return Err(Error::Forbidden);
        }
        if self.summaries(actor, &[note]).await?.pop().ok_or(Error::NotFound)?.trashed {
            return Err(Problem::InTrash.into());
        }
        let file = Attachment { id: FileId::random(), name: text::checked_name(name)?, size: 0, image_type: None };
        // Uploads that a crash cut short are cleared away by later ones.
        query!(
            "with abandoned as (delete from files where size is null and created_at < now() - interval '1 day'),
                  file as (insert into files (id, workspace_id, name) values ($1, $2, $3))
             insert into attachments (note_id, file_id) values ($4, $1)",
            file.id.as_str(),
            actor.workspace.as_str(),
            file.name,
            note.as_str(),
        )
        .execute(&self.pool)
        .await?;
        Ok(Upload { store: self, actor, note, file, pending: Vec::new(), chunks: 0 })
    }

    /// Oldest first.
    pub async fn attachments(&self, actor: &Actor, note: NoteId) -> Result<Vec<Attachment>> {
        let files = query_as!(
            Attachment,
            r#"select f.id as "id: FileId", name, size as "size!", image_type
               from visible_notes($1, $2) n join attachments on note_id = n.id join files f on f.id = file_id
               where n.id = $3 and size is not null order by f.created_at"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            note.as_str(),
        );
        Ok(files.fetch_all(&self.pool).await?)
    }

    /// A file of some note that the actor may see, with a reader for its bytes.
    pub async fn file(&self, actor: &Actor, id: FileId) -> Result<(Attachment, Download)> {
        let file = query_as!(
            Attachment,
            r#"select id as "id: FileId", name, size as "size!", image_type from files
               where id = $3 and size is not null
                 and exists (select from attachments join visible_notes($1, $2) n on n.id = note_id where file_id = $3)"#,
            actor.workspace.as_str(),
            actor.user.as_str(),
            id.as_str(),
        );
        let file = file.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        Ok((file, Download { store: self.clone(), id, next: 0 }))
    }

    /// The file is deleted for good, unless another note has it too.
    pub async fn remove_attachment(&self, actor: &Actor, note: NoteId, file: FileId) -> Result<Written<()>> {
        let mut change = begin!(self, actor, "remove_attachment");
        change.live_note(note).await?;
        let removed =
            query!("delete from attachments where note_id = $1 and file_id = $2", note.as_str(), file.as_str());
        if removed.execute(change.db()).await?.rows_affected() > 0 {
            delete_unattached(&mut change, &[file]).await?;
            change.record(Subject::Note(note), "attachment", json!(file), Value::Null);
            change.touch(note).await?;
        }
        change.commit(()).await
    }
}

impl Upload<'_> {
    pub async fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.size += bytes.len() as i64;
        Limited::File.check(self.file.size as usize, limits::FILE_BYTES)?;
        self.pending.extend(bytes);
        while self.pending.len() >= CHUNK_BYTES {
            self.store_chunk().await?;
        }
        Ok(())
    }

    pub async fn finish(&mut self) -> Result<Attachment> {
        if !self.pending.is_empty() {
            self.store_chunk().await?;
        }
        let mut change = self.store.begin_change(self.actor, "attach_file").await?;
        change.note(self.note).await?;
        let count =
            query_scalar!(r#"select count(*) as "count!" from attachments where note_id = $1"#, self.note.as_str());
        Limited::Items.check(count.fetch_one(change.db()).await? as usize, limits::FILES_PER_NOTE)?;
        let Attachment { id, size, image_type, .. } = &self.file;
        query!("update files set size = $2, image_type = $3 where id = $1", id.as_str(), size, image_type.as_deref())
            .execute(change.db())
            .await?;
        change.record(Subject::Note(self.note), "attachment", Value::Null, json!(id));
        change.touch(self.note).await?;
        change.commit(()).await?;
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
        query!("insert into file_chunks values ($1, $2, $3)", self.file.id.as_str(), self.chunks, chunk)
            .execute(&self.store.pool)
            .await?;
        self.pending.drain(..chunk.len());
        self.chunks += 1;
        Ok(())
    }
}

/// Only formats that cannot hold a script, which rules out SVG.
fn image_type(start: &[u8]) -> Option<&'static str> {
    let found = infer::get(start)?.mime_type();
    ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp"].contains(&found).then_some(found)
}

pub struct Download {
    store: Store,
    id: FileId,
    next: i32,
}

impl Download {
    /// `None` after the last.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        let chunk = query_scalar!(
            "select bytes from file_chunks where file_id = $1 and ordinal = $2",
            self.id.as_str(),
            self.next
        );
        self.next += 1;
        Ok(chunk.fetch_optional(&self.store.pool).await?)
    }
}

/// Attaches the files that the text links to, so that they outlast the note that they were copied from.
pub(crate) async fn adopt(change: &mut Change<'_>, note: NoteId, markdown: &str) -> Result<()> {
    let mut ids = body::files(markdown);
    ids.truncate(limits::FILES_PER_NOTE);
    if !ids.is_empty() {
        query!(
            "insert into attachments select distinct $3, file_id
             from attachments join visible_notes($1, $2) n on n.id = note_id where file_id = any($4) on conflict do nothing",
            change.workspace(),
            change.user(),
            note.as_str(),
            &ids as _,
        )
        .execute(change.db())
        .await?;
    }
    Ok(())
}

pub(crate) async fn delete_unattached(change: &mut Change<'_>, ids: &[FileId]) -> Result<()> {
    query!(
        "delete from files where id = any($1) and not exists (select from attachments where file_id = id)",
        ids as _
    )
    .execute(change.db())
    .await?;
    Ok(())
}
