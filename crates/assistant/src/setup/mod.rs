//! Which model answers, its key, and the test of it.

mod models;
mod secret;
mod server_settings;
mod trial;

pub use models::Models;
pub use secret::Secret;
pub use server_settings::ServerSettings;
