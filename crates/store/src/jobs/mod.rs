//! Work that happens later. Each piece is a row, which one process claims.

pub mod channels;
pub mod deliveries;
pub mod digests;
pub mod reminders;
pub mod typing;
