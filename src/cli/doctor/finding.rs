//! The outcome of one check.

pub enum Finding {
    Fine(String),
    /// What was found, and how to fix it.
    Doubtful(String, String),
    Wrong(String, String),
}
