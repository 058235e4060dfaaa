//! What the server can tell from a message's words with no model, in English, Portuguese and French.

pub mod cues;
mod forms;
pub mod mood;

pub use domain::language::{Cue, Language, Span, Words, dates, is_filler, lengths};
pub use forms::Forms;
