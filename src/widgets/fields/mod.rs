//! The editors of a property's value, which the panel and the table share.

mod choices;
pub mod groups;
mod value_input;

pub use self::{
    choices::{choice_labels, choose},
    value_input::{Escape, value_input},
};
