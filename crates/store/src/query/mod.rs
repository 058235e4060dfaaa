//! Turns filters that name tags, columns, properties and people into a [`NoteFilter`](crate::NoteFilter).
//!
//! Pages and tools both go through here, so they cannot disagree about which notes pass.

mod filters;
pub mod names;
pub mod people;
mod view;

pub use filters::{Filters, PropertyFilter, days};
