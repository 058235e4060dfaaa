//! Writing, editing and deleting comments. Only its author edits one, and an owner may delete it too.

use domain::{CommentId, Error, NoteId, Result};
use sqlx::query;

use crate::{
    change::{Change, Diff, NoteField},
    rows::{comments, links},
};

impl Change<'_> {
    pub async fn add_comment(&mut self, note: NoteId, text: &str) -> Result<CommentId> {
        self.add_comment_as(CommentId::random(), note, text).await
    }

    /// Under an id that a browser has chosen, to show the comment before the server has answered.
    pub async fn add_comment_as(&mut self, id: CommentId, note: NoteId, text: &str) -> Result<CommentId> {
        self.live_note(note).await?;
        comments::add(self, id, note, text).await
    }

    /// Only the people who are newly mentioned are notified.
    pub async fn edit_comment(&mut self, id: CommentId, text: &str) -> Result<()> {
        let text = comments::checked(text)?;
        let (note, is_own) = comments::find(self, id).await?;
        if !is_own {
            return Err(Error::Forbidden);
        }
        query!("update comments set text = $2, edited = edited or text <> $2 where id = $1", id.as_str(), text)
            .execute(self.db())
            .await?;
        self.record_note(note, NoteField::CommentText(Diff::added(id)));
        links::bind_in_comment(self, note, &text).await?;
        comments::notify_mentioned(self, note, id, &text).await?;
        Ok(())
    }

    pub async fn delete_comment(&mut self, id: CommentId) -> Result<()> {
        comments::set_deleted(self, id, true).await?;
        Ok(())
    }
}
