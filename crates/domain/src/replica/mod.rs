//! The part of a workspace that a browser holds: rows by id, kept current by patches.
//!
//! What shows is the confirmed [`Workspace`] with the pending edits applied. Boards and lists are projections of that.

mod apply;
mod confirmed;
mod groups;
mod matching;
mod projection;
mod query;
mod rows;

pub use self::{
    confirmed::{Remembered, Replica},
    matching::Reader,
    query::{Answer, ColumnRest, Found, Group, Query},
    rows::{CardPlace, Catalog, Details, LoadedNote, NoteRow, NoteText, Patch, Workspace, same_name},
};
