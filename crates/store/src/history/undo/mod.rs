//! Undo. It reverts a change from its log entries, and leaves whatever has been changed again since.

mod batches;
mod changes;
mod conversions;
mod creations;
pub mod leftover;
mod notes;
mod revert;
mod side_effects;
mod text;
mod undoing;
