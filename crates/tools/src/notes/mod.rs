//! The tools that change notes.

mod create;
mod edit_note_text;
mod move_cards;
mod targets;
mod trash;
mod undo_changes;
mod update_notes;

pub use create::{CreateNotes, DuplicateNote};
pub use edit_note_text::EditNoteText;
pub use move_cards::MoveCards;
pub use trash::{RestoreNotes, TrashNotes};
pub use undo_changes::UndoChanges;
pub use update_notes::UpdateNotes;
