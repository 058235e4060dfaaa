//! Checks that several features share: passwords, rate limits, and being an admin.

pub mod admin;
pub mod email;
pub mod passwords;
pub mod rate_limit;
