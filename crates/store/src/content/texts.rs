//! Saving a note's text, and restoring an earlier version.

use domain::{Error, NoteId, Result};
use sqlx::query;

use crate::{
    change::{Actor, Change, Written, begin},
    db::Store,
    rows::{
        mentions,
        saves::{self, Saving},
        texts::Text,
    },
};

impl Change<'_> {
    /// As [`Store::save_text`]. The text that it replaces always stays in the history.
    pub async fn save_text(&mut self, id: NoteId, version: i64, (title, body): (&str, &str)) -> Result<i64> {
        replace(self, id, version, &Text::checked(title, body).await?, Saving::NewVersion).await
    }

    /// Makes an earlier text the newest version.
    pub async fn restore_version(&mut self, id: NoteId, number: i64) -> Result<()> {
        let before = self.live_note(id).await?;
        let old = query!(
            "select title, body from note_versions where note_id = $1 and first_version = $2",
            id.as_str(),
            number
        );
        let old = old.fetch_optional(self.db()).await?.ok_or(Error::NotFound)?;
        saves::save_earlier(self, id, &before, (&old.title, &old.body)).await
    }
}

impl Store {
    /// Replaces the title and body of the version that the caller started from, and returns the new version. A note
    /// in the trash takes it too: somebody may have been typing when it went there.
    pub async fn save_text(
        &self,
        actor: &Actor,
        id: NoteId,
        version: i64,
        (title, body): (&str, &str),
        saving: Saving,
    ) -> Result<Written<i64>> {
        // Deriving the search columns of a long text takes a while, and other writers need not wait for that.
        let text = Text::checked(title, body).await?;
        let mut change = begin!(self, actor, "save_text");
        let version = replace(&mut change, id, version, &text, saving).await?;
        change.commit(version).await
    }
}

async fn replace(change: &mut Change<'_>, id: NoteId, version: i64, text: &Text, saving: Saving) -> Result<i64> {
    let before = change.note(id).await?;
    if before.version != version {
        return Err(Error::Conflict);
    }
    if text.body.contains('@') {
        let old = change.body(id).await?;
        mentions::notify_new(change, id, &old, &text.body).await?;
    }
    saves::save(change, id, &before, text, saving).await.map(|()| version + 1)
}
