//! Which model answers, and its key.

mod local;
mod models;
mod secret;
mod server_settings;

pub use local::LocalModel;
pub use models::Models;
pub use secret::Secret;
pub use server_settings::ServerSettings;
