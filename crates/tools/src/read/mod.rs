//! The tools that only read.

mod get_board;
mod get_note_version;
mod get_notes;
mod get_screen;
mod list_changes;
mod list_notes;
mod read_attachment;
mod search_notes;
mod workspace;

pub use get_board::GetBoard;
pub use get_note_version::GetNoteVersion;
pub use get_notes::GetNotes;
pub use get_screen::GetScreen;
pub use list_changes::ListChanges;
pub(crate) use list_notes::Archive;
pub use list_notes::ListNotes;
pub use read_attachment::ReadAttachment;
pub use search_notes::SearchNotes;
pub use workspace::{GetWorkspace, ListBoards, ListTags};
