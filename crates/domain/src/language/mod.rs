//! What words mean without a model, in English, Portuguese and French. Quick add and the assistant share it.

pub mod dates;
mod fillers;
pub mod lengths;
mod numbers;
pub mod quick_add;
pub mod repeats;
pub mod times;
mod words;

pub use fillers::{Language, is_filler};
pub use words::{Cue, Span, Words};
