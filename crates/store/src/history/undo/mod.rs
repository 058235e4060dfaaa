//! Undo. It reverts a change from its log entries, and leaves whatever has been changed again since.

mod batches;
pub mod changes;
mod creations;
mod notes;
mod revert;
mod side_effects;
mod text;
