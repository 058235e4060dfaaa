//! Moving cards.

use domain::{BoardRef, Limited, NoteId, Result, Slot, limits};

use crate::{change::Change, rows::cards};

impl Change<'_> {
    /// Moves notes to a slot, keeping the order given, or off their boards with `None`.
    pub async fn move_cards(&mut self, ids: &[NoteId], to: Option<Slot>) -> Result<()> {
        Limited::Items.check(ids.len(), limits::BULK)?;
        let board = match to {
            Some(slot) => Some(self.column(slot.column).await?.board),
            None => None,
        };
        for &id in ids {
            let before = self.live_note(id).await?;
            if let Some(BoardRef::Note(owner)) = board
                && before.has_board
            {
                cards::check_nesting(self, id, owner).await?;
            }
            cards::place(self, &before, to).await?;
        }
        Ok(())
    }
}
