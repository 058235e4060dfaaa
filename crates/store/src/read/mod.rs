//! Reads notes and boards. Every query that answers a reader starts from `visible_notes`.

mod boards;
mod created;
mod elsewhere;
mod filter;
mod links;
mod notes;
mod snapshot;
mod summary;
mod texts;
mod versions;

pub use boards::CardLimits;
pub(crate) use created::describe_creations;
pub use filter::{Comparison, NoteFilter, PropertyTest};
pub use notes::{Page, Sort};
pub use snapshot::{Extent, Snapshot};
pub use texts::{ChangedTexts, IndexedText, Mark, Scope};
