//! Making edits: each goes into the outbox, onto the undo stack, and perhaps into a toast.

mod left_over;
mod making;
mod messages;
mod stack;

pub use domain::Edit;

pub use self::{left_over::send_left_over, making::Edits, stack::Step};
