//! Stores what `formats` has read from an import.

pub mod copy;
pub mod fate;
mod load;
pub mod merge;
pub mod namesakes;
pub mod people;
pub mod plan;
pub mod run;
