//! Autosave: gets a note's typing to the server, through lost connections, reloads and other people's saves.

mod draft;
mod registry;
mod sharing;
mod text;

pub use self::{
    draft::{NoteDraft, SaveStatus},
    registry::Drafts,
    text::DraftText,
};
