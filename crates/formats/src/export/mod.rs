//! Writes notes as an Obsidian vault or as CSV.

pub mod calendar;
mod names;
mod sheet;
mod vault;

pub use names::portable;
pub use sheet::{SHEET_START, Sheet};
pub use vault::Vault;
