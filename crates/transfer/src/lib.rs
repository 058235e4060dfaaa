//! Takes data out: exports of a workspace's notes, moves to another workspace, and backups of the whole installation.

pub mod backup;
pub mod export;
pub mod relocate;
mod whole;

pub use whole::{Kind, write_whole};
