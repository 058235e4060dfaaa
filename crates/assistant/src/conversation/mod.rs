//! Stored turns: their records, and how they are read back for a browser and for a model.

pub mod follow;
pub mod history;
pub mod lists;
pub mod receipt;
pub mod record;
