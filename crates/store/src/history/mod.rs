//! The change log: reading it, and undoing changes from it.

pub mod activity;
pub mod log;
pub mod undo;
