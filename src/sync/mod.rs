//! Keeps a tab's data and the server's in step: edits, drafts, the queue of writes and the live socket.

pub mod backoff;
pub mod catalog;
pub mod drafts;
pub mod edits;
pub mod live;
pub mod pending_notes;
pub mod recent_changes;
pub mod typed_values;
