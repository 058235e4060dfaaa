//! What people do to notes and boards. Each operation is a method of `Change`, so several can share one change.

pub mod archive;
pub mod assignees;
pub mod boards;
pub mod cards;
pub mod columns;
pub mod comments;
pub mod conversion;
pub mod duplicate;
pub mod files;
pub mod folders;
pub mod folding;
pub mod hiding;
pub mod notes;
pub mod properties;
mod schedules;
mod single_changes;
pub mod tags;
mod templates;
pub mod texts;
pub mod trash;
pub mod tree;
pub mod views;
