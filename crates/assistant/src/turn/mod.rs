//! One running turn: what it starts from, its lease, its tool calls and their approvals, and its quota.

mod calls;
mod checks;
mod opening;
mod quota;
mod retry;
mod runner;
mod withdrawal;

pub use calls::Called;
pub use opening::{open, replaced};
pub use quota::Quota;
pub use runner::{Runner, Step, interrupted, running};
