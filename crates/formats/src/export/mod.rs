//! Writes notes as an Obsidian vault or as CSV.

mod names;
mod sheet;
mod vault;

pub use names::portable;
pub use sheet::Sheet;
pub(crate) use sheet::unguarded;
pub use vault::Vault;
