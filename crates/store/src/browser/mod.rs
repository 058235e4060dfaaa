//! The other half of a browser's replica: its rows, the patches that keep them current, and its edits.

mod batch;
mod calendar;
mod edits;
mod groups;
pub mod live_texts;
mod patches;
mod queries;
mod replica_rows;
