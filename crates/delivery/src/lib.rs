//! Sends mail, push messages and webhooks. It knows neither the database nor what the messages say.

mod destination;
mod mail;
mod push;
pub mod webhook;

pub use mail::{Mailer, addresses};
pub use push::{Pushed, Pusher, new_push_key};

/// All of it is plain text.
pub struct Message {
    pub subject: String,
    pub text: String,
    /// The path of the page that it is about.
    pub path: String,
}

/// Less than a delivery's lease.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(20);
