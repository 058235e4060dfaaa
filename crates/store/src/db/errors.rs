//! PostgreSQL's errors as errors that a caller can act on.

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot use the database: {}", database_message(.0))]
    Connect(#[from] sqlx::Error),
    #[error("the database must be PostgreSQL 15 or newer, with the UTF8 encoding")]
    Unsuitable,
    #[error("cannot migrate the database: {0}")]
    Migrate(#[from] sqlx::migrate::MigrateError),
}

/// PostgreSQL's own message, without the source line that sqlx adds to it.
fn database_message(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

/// Turns the violation of one named constraint into the error that explains it.
pub fn on_constraint(
    name: &'static str,
    instead: impl Into<domain::Error>,
) -> impl FnOnce(sqlx::Error) -> domain::Error {
    move |error| match error.as_database_error().and_then(|error| error.constraint()) {
        Some(violated) if violated == name => instead.into(),
        _ => error.into(),
    }
}
