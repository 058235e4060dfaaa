//! Files to and from neutral records, and Markdown to safe HTML. There is no SQL here.

pub mod attachment;
pub mod diff;
mod encoding;
pub mod export;
pub mod import;
pub mod manifest;
pub mod markdown;
mod pdf;
pub mod spool;
