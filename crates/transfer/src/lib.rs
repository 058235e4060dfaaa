//! Takes data out: exports of a workspace's notes, and backups of the whole installation.

pub mod backup;
pub mod export;
mod whole;

pub use whole::{Kind, write_whole};
