//! Every change other than typing. It shows at once as an optimistic update, and can be undone.

mod edit;
mod messages;
mod optimistic;
mod queue;
mod stack;

pub use self::{edit::Edit, queue::Edits, stack::Step};
