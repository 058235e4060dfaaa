//! Keeps a tab and the server in step: the replica that every view reads, and the outbox that every edit goes through.

mod backoff;
pub mod device_copy;
pub mod drafts;
pub mod edits;
pub mod fetching;
pub mod live;
pub mod outbox;
pub mod reads;
pub mod recent_changes;
pub mod replica;
pub mod socket;
pub mod typed_values;
