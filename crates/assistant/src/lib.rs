//! The chat: what the model is told, the tool loop, and the receipts under its answers.
//!
//! A turn runs as a task of its own and writes to the store as it goes. Browsers only ever read it back from there,
//! so a reload, a second tab and another process all see the same thing. This crate knows nothing of HTTP servers.

mod conversation;
mod fields;
mod language;
mod model_test;
mod prompt;
mod provider;
mod service;
mod setup;
mod strategy;
mod turn;

pub use prompt::Piece;
pub use provider::{Model, ModelSettings, Protocol};
pub use service::Assistant;
pub use setup::{LocalModel, Models, Secret, ServerSettings};
