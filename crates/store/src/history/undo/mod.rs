//! Undo. It reverts a change from its log entries, and leaves whatever has been changed again since.

pub mod changes;
pub mod creations;
pub mod revert;
pub mod side_effects;
pub mod text;
