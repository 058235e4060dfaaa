//! What the search indexes read and store.

pub mod embedding_queue;
pub mod embeddings;
pub mod texts;
