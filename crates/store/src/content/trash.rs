//! The trash. A note takes the notes under it and the cards of its board along, at any depth, and brings them back.

use domain::{Error, Limited, NoteId, Result, limits};
use sqlx::query_scalar;

use crate::{change::Change, rows::trash};

impl Change<'_> {
    /// Returns how many notes went, with those inside them.
    pub async fn trash_notes(&mut self, ids: &[NoteId]) -> Result<usize> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        let (notes, mut count) = (self.must_reach(ids).await?, 0);
        // A card that is named before its board goes on its own, and so does not come back with the board.
        for together in ids.chunk_by(|a, b| !notes[a].has_board && !notes[b].has_board) {
            count += trash::trash(self, together).await?;
        }
        Ok(count)
    }

    /// A note returns to its place, unless its board or its parent is still in the trash: then it returns to the top of the tree.
    pub async fn restore_notes(&mut self, ids: &[NoteId]) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        self.must_reach(ids).await?;
        trash::restore(self, ids).await?;
        trash::leave_trashed_boards(self, ids).await
    }

    /// Deletes notes that are in the trash, with their versions, their files and all that the log says of them.
    pub async fn delete_notes(&mut self, ids: &[NoteId]) -> Result<()> {
        Limited::Items.check(ids.len(), limits::SELECTION)?;
        self.actor.must_be_person()?;
        for &id in ids {
            if !self.note(id).await?.trashed {
                return Err(Error::Conflict);
            }
        }
        let doomed = [ids, &trash::descendants(self, ids, true).await?].concat();
        trash::delete(self, doomed).await?;
        Ok(())
    }

    /// Deletes all that is in the trash, and returns how many notes that was.
    pub async fn empty_trash(&mut self) -> Result<usize> {
        self.actor.must_be_person()?;
        let doomed = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $3) where trashed_at is not null"#,
            self.workspace(),
            self.user(),
            self.for_ai,
        );
        let doomed = doomed.fetch_all(self.db()).await?;
        let count = doomed.len();
        trash::delete(self, doomed).await?;
        Ok(count)
    }

    /// Deletes a note that was created empty and that nobody has touched since. Returns how many it deleted.
    pub async fn discard_blank(&mut self, id: NoteId) -> Result<usize> {
        let blank = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $4) n
               where id = $3 and title = '' and body = '' and updated_at = created_at and trashed_at is null
                 and not has_board and not pinned and not exists (select from attachments where note_id = n.id)
                 and not exists (select from comments where note_id = n.id) and not exists (select from notes where parent_id = n.id)
                 and not exists (select from live_texts where note_id = n.id and typed_since is not null)"#,
            self.workspace(),
            self.user(),
            id.as_str(),
            self.for_ai,
        );
        let blank = blank.fetch_all(self.db()).await?;
        let count = blank.len();
        trash::delete(self, blank).await.map(|()| count)
    }
}
