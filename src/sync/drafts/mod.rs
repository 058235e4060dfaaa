//! Autosave: gets a note's typing to the server, through lost connections, reloads and other people's saves.

mod draft;
mod note_data;
mod registry;
mod text;

pub use self::{
    draft::{NoteDraft, SaveStatus},
    note_data::{NoteData, load_note},
    registry::Drafts,
    text::DraftText,
};
