//! The words that every other crate shares: ids, notes, boards, the view context, receipts and errors.
//!
//! This crate does no I/O and compiles to WASM. What only a server needs sits behind the `server` feature.

mod board;
mod chat;
mod context;
mod error;
mod id;
mod import;
pub mod limits;
mod note;
mod property;
mod receipt;

#[cfg(feature = "server")]
mod finished;
#[cfg(feature = "server")]
mod period;
#[cfg(feature = "server")]
pub mod text;

pub use board::*;
pub use chat::*;
pub use context::*;
pub use error::*;
#[cfg(feature = "server")]
pub use finished::name_means_finished;
pub use id::*;
pub use import::*;
pub use note::*;
#[cfg(feature = "server")]
pub use period::*;
pub use property::*;
pub use receipt::*;
