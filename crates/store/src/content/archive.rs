//! Putting cards away. An archived card keeps its column and its place there.

use domain::{ColumnId, Limited, NoteId, Problem, Result, limits};
use sqlx::query_scalar;

use crate::{change::Change, rows::notes};

impl Change<'_> {
    /// Returns how many cards it changed.
    pub async fn archive_cards(&mut self, ids: &[NoteId], archived: bool) -> Result<usize> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        for note in self.must_reach(ids).await?.values() {
            if note.trashed {
                return Err(Problem::InTrash.into());
            } else if archived && note.column.is_none() {
                return Err(
                    Problem::Argument("Only a card can be archived, and this note is on no board.".into()).into()
                );
            }
        }
        notes::set_archived(self, ids, archived).await
    }

    /// Archives all its cards, however many. Returns their number.
    pub async fn archive_column(&mut self, id: ColumnId) -> Result<usize> {
        self.column(id).await?;
        let cards = query_scalar!(
            r#"select id as "id!: NoteId" from visible_notes($1, $2, $4) where column_id = $3 and trashed_at is null and not archived"#,
            self.workspace(),
            self.user(),
            id.as_str(),
            self.for_ai,
        );
        let cards = cards.fetch_all(self.db()).await?;
        notes::set_archived(self, &cards, true).await
    }

    /// For a column whose cards are about to be on no board.
    pub(super) async fn empty_archive(&mut self, id: ColumnId) -> Result<()> {
        let cards =
            query_scalar!(r#"select id as "id: NoteId" from notes where column_id = $1 and archived"#, id.as_str());
        let cards = cards.fetch_all(self.db()).await?;
        notes::set_archived(self, &cards, false).await.map(drop)
    }
}
