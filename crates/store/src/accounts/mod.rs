//! Accounts: signing up, signing in, profiles, and what an admin decides about them.

pub mod admin;
pub mod deletion;
pub mod identity;
pub mod logins;
pub mod password_resets;
pub mod profile;
pub mod sign_up;
pub mod single_sign_on;
