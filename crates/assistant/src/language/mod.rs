//! What the server can tell from a message's words with no model, in English, Portuguese and French.

pub mod cues;
pub mod dates;
mod fillers;
mod forms;
pub mod mood;
mod words;

pub use fillers::{Language, is_filler};
pub use forms::Forms;
pub use words::{Cue, Span, Words};
