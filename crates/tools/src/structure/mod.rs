//! The tools that change boards, columns, tags and properties.

mod boards;
mod columns;
mod properties;
mod tags;

pub use boards::{CreateBoard, DeleteBoard};
pub use columns::{CreateColumn, DeleteColumn, UpdateColumn};
pub use properties::{CreateProperty, DeleteProperty, UpdateProperty};
pub use tags::{DeleteTag, UpdateTag};
