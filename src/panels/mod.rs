//! What opens beside or over any page: the note, the chat and the import.

pub mod chat;
pub mod import;
pub mod note;
