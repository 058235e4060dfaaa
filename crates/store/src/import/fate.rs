//! What becomes of each note of an import.

use domain::{ImportedBoard, NoteId};

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    New,
    Known(NoteId),
    /// A board's empty note whose cards go to another board, or a folder with nothing new in it.
    Dropped,
}

/// Each card, with the note that owns its board.
pub fn owners<'a>(boards: impl IntoIterator<Item = &'a ImportedBoard>) -> impl Iterator<Item = (usize, usize)> {
    let cards =
        |board: &'a ImportedBoard| board.columns.iter().flat_map(|it| &it.cards).map(|card| (*card, board.owner));
    boards.into_iter().flat_map(cards)
}
