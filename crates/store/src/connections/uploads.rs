//! Files that an MCP client sends with a shell command: reserved, sent to a secret URL, and then attached.

use domain::{Attachment, Error, FileId, Limited, NoteId, Problem, Result, limits};
use sqlx::{query, query_scalar};

use crate::{
    auth::passwords,
    change::{Actor, Written},
    content::files::Upload,
    db::Store,
    rows::files,
};

/// How long the address of an upload works.
pub const UPLOAD_MINUTES: i32 = 15;

impl Store {
    /// Returns the file's id, and the secret under which its bytes may be sent once.
    pub async fn reserve_upload(&self, actor: &Actor, name: &str) -> Result<(FileId, String)> {
        let waiting = query_scalar!(
            r#"with unused as (
                   delete from files where id in (select file_id from uploads where secret_hash is not null and expires_at < now())
               )
               select count(*) as "count!" from uploads where user_id = $1 and (secret_hash is null or expires_at >= now())"#,
            actor.user.as_str()
        );
        Limited::Items.check(waiting.fetch_one(&self.pool).await? as usize + 1, limits::WAITING_UPLOADS)?;
        let (file, secret) = (self.new_file(actor, FileId::random(), name).await?, passwords::random_secret());
        query!(
            "insert into uploads (file_id, user_id, secret_hash, expires_at) values ($1, $2, $3, now() + make_interval(mins => $4))",
            file.id.as_str(),
            actor.user.as_str(),
            passwords::digest(&secret),
            UPLOAD_MINUTES,
        )
        .execute(&self.pool)
        .await?;
        Ok((file.id, secret))
    }

    /// Spends the secret. [`Store::hold_upload`] must follow the last byte.
    pub async fn open_upload(&self, secret: &str) -> Result<Upload<'_>> {
        let file = query!(
            r#"update uploads set secret_hash = null from files f
               where secret_hash = $1 and expires_at > now() and f.id = file_id returning f.id as "id: FileId", name"#,
            passwords::digest(secret),
        );
        let file = file.fetch_optional(&self.pool).await?.ok_or(Error::NotFound)?;
        Ok(Upload::new(self, Attachment { id: file.id, name: file.name, size: 0, image_type: None }))
    }

    /// Keeps a whole file for a day, or until it is attached.
    pub async fn hold_upload(&self, upload: &mut Upload<'_>) -> Result<Attachment> {
        let file = upload.flush().await?;
        query!(
            "update uploads set size = $2, image_type = $3 where file_id = $1",
            file.id.as_str(),
            file.size,
            file.image_type.as_deref()
        )
        .execute(&self.pool)
        .await?;
        Ok(file)
    }

    pub async fn attach_upload(&self, actor: &Actor, id: FileId, note: NoteId) -> Result<Written<Attachment>> {
        let mut change = self.begin_change(actor, "attach_file").await?;
        change.live_note(note).await?;
        let held = query!(
            "delete from uploads u using files f where file_id = $1 and user_id = $2 and f.id = $1 and workspace_id = $3
             returning name, u.size, u.image_type",
            id.as_str(),
            change.user(),
            change.workspace(),
        );
        let held = held.fetch_optional(change.db()).await?.ok_or(Error::NotFound)?;
        let size = held.size.ok_or(Problem::NotUploaded)?;
        let file = Attachment { id, name: held.name, size, image_type: held.image_type };
        files::attach_new(&mut change, note, &file).await?;
        let written = change.commit(()).await?;
        Ok(Written { value: file, change: written.change })
    }
}
