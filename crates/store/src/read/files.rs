//! A note's attachments, and downloading one.

use domain::{Attachment, Error, FileId, NoteId, Result};
use sqlx::{PgExecutor, query_as, query_scalar};

use crate::{change::Actor, db::Store};

impl Store {
    /// A note's files, oldest first.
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
}

/// One chunk of a file, or `None` after the last.
pub(crate) async fn file_chunk(db: impl PgExecutor<'_>, file: FileId, ordinal: i32) -> Result<Option<Vec<u8>>> {
    let chunk =
        query_scalar!("select bytes from file_chunks where file_id = $1 and ordinal = $2", file.as_str(), ordinal);
    Ok(chunk.fetch_optional(db).await?)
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

    /// The next chunk, or `None` after the last.
    pub async fn chunk(&mut self) -> Result<Option<Vec<u8>>> {
        self.next += 1;
        file_chunk(&self.store.pool, self.id, self.next - 1).await
    }
}
