//! Holds a model's answer against what was read for it.

pub mod facts;
mod marks;
mod named_cards;

pub use marks::mark_facts;
pub use named_cards::{draw_up, names_all, names_all_pending};
