//! Files to and from neutral records, and Markdown to safe HTML. There is no SQL here.

pub mod diff;
mod encoding;
pub mod markdown;
pub mod trello;
