//! The words that every other crate shares: ids, notes, boards, the view context, receipts and errors.
//!
//! This crate does no I/O and compiles to WASM. What only a server needs sits behind the `server` feature.

mod account;
mod activity;
mod board;
mod board_order;
mod case;
mod chat;
mod comment;
mod connection;
mod context;
mod days;
mod edit;
mod error;
mod field;
mod history;
mod id;
mod import;
pub mod language;
pub mod limits;
mod marked;
mod marks;
mod meaning;
mod merge;
mod model;
mod note;
mod notification;
mod numerals;
mod plan;
pub mod position;
mod property;
mod receipt;
pub mod replica;
mod schedule;
pub mod spreadsheet;
mod statement;
mod team;
pub mod titles;
mod value_reader;
mod view;
mod view_defaults;
mod view_renames;
mod webhook;

#[cfg(feature = "server")]
pub mod body;
#[cfg(feature = "server")]
mod export;
#[cfg(feature = "server")]
mod finished;
#[cfg(feature = "server")]
mod period;
#[cfg(feature = "server")]
mod recurrence;
#[cfg(feature = "server")]
pub mod template;
#[cfg(feature = "server")]
pub mod text;

pub use account::*;
pub use activity::*;
pub use board::*;
pub use case::Lower;
pub use chat::*;
pub use comment::*;
pub use connection::*;
pub use context::*;
pub use days::*;
pub use edit::*;
pub use error::*;
#[cfg(feature = "server")]
pub use export::*;
pub use field::Field;
#[cfg(feature = "server")]
pub use finished::name_means_finished;
pub use history::*;
pub use id::*;
pub use import::*;
pub use marked::{Hit, Marked};
pub use marks::is_optional_mark;
pub use meaning::{MeaningState, MeaningStatus};
pub use merge::{keep_both, merge};
pub use model::*;
pub use note::*;
pub use notification::*;
pub use numerals::Numerals;
#[cfg(feature = "server")]
pub use period::*;
pub use plan::*;
pub use property::*;
pub use receipt::*;
#[cfg(feature = "server")]
pub use recurrence::MORNING;
pub use schedule::*;
pub use statement::*;
pub use team::*;
pub use value_reader::{ValueReader, split_names};
pub use view::*;
pub use webhook::*;
