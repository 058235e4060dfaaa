//! What is taken for an email address.

use domain::{Limited, Problem, Result, limits, text};

pub fn checked_email(email: &str) -> Result<String> {
    let email = email.trim();
    Limited::Text.check(email.chars().count(), limits::EMAIL)?;
    let plausible =
        email.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty() && !host.contains('@'));
    if !plausible
        || email.contains(|c: char| c.is_whitespace() || c.is_control())
        || text::without_overrides(email) != email
    {
        return Err(Problem::BadEmail.into());
    }
    Ok(email.to_owned())
}
