//! The one error that crosses the wire. `Display` is the English that commands print and models read; the interface
//! translates the variants instead.

use serde::{Deserialize, Serialize};

use crate::{ImportProblem, PropertyKind, Proposal, limits};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    #[error("Sign in first.")]
    SignedOut,
    /// Also the answer for things that exist but are somebody else's.
    #[error("Not found.")]
    NotFound,
    #[error("You are not allowed to change this workspace.")]
    Forbidden,
    #[error(transparent)]
    Invalid(#[from] Problem),
    #[error("This changed in the meantime.")]
    Conflict,
    /// The server or its database could not be reached in time. Trying again may work.
    #[error("The server is busy or unreachable. Try again.")]
    Unavailable,
    #[error("Something went wrong on the server. Its log has the cause.")]
    Internal,
}

/// What is wrong with some input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Problem {
    #[error("{} is over the limit of {limit}.", .what.describe())]
    OverLimit { what: Limited, limit: usize },
    #[error("This cannot be empty.")]
    Empty,
    #[error("That does not look like an email address.")]
    BadEmail,
    #[error("A password needs at least {} characters.", limits::PASSWORD_MIN)]
    ShortPassword,
    #[error("An account with this email address already exists.")]
    EmailTaken,
    #[error("The email address or the password is wrong.")]
    WrongPassword,
    #[error("Too many failed attempts. Wait a few minutes and try again.")]
    TooManyAttempts,
    #[error("This set-up link is not valid. Use the address that the server printed.")]
    BadSetupCode,
    #[error("The password is wrong.")]
    WrongOwnPassword,
    #[error("This link has expired, was used or was revoked.")]
    BadLink,
    #[error("Sign-up is closed. Ask an admin for an invitation.")]
    SignUpClosed,
    #[error("Signing in was cancelled, took too long, or began in another browser.")]
    SignOnUnfinished,
    #[error("The sign-on provider could not be reached, or its answer was not valid. The server's log has the cause.")]
    ProviderFailed,
    #[error("The sign-on provider calls itself by another address than SIDELONG_OIDC_ISSUER.")]
    OtherIssuer,
    #[error("An account has this email address, but the sign-on provider does not say that the address is verified.")]
    EmailUnverified,
    /// With the workspace's name.
    #[error("\"{0}\" would have no owner. Make somebody else an owner first.")]
    LastOwner(String),
    #[error("The server would have no admin. Make somebody else an admin first.")]
    LastAdmin,
    #[error("The name \"{0}\" is already in use.")]
    NameTaken(String),
    #[error("A note cannot be a card inside its own board.")]
    BoardCycle,
    #[error("A note cannot go under itself, or under a note that is inside it.")]
    TreeCycle,
    #[error(
        "\"{0}\" is not a repeat rule that ever occurs. It must be an RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=MO."
    )]
    BadRule(String),
    #[error("Only a card can repeat, and this note is on no board.")]
    OnlyCardsRepeat,
    #[error("\"{0}\" is not a template.")]
    NoTemplate(String),
    #[error("This browser's push service cannot be used: it must be a public https address.")]
    BadPushTarget,
    #[error("A webhook needs a public https address, or one that the admin has listed in SIDELONG_WEBHOOK_ALLOW.")]
    BadWebhookUrl,
    #[error("A board needs at least one column.")]
    LastColumn,
    #[error("This column has cards. Say which column they should move to.")]
    ColumnNotEmpty,
    #[error("This note is in the trash. Restore it first.")]
    InTrash,
    #[error("\"{property}\" takes {}.", .kind.describe())]
    BadValue { property: String, kind: PropertyKind },
    #[error("The assistant is still answering.")]
    TurnRunning,
    #[error("Too many calls. Wait a minute and try again.")]
    TooManyCalls,
    #[error("The file has not arrived yet. Send it to the upload's url first.")]
    NotUploaded,
    #[error("The model's base URL must start with http:// or https://.")]
    BadBaseUrl,
    #[error("The model's base URL must not hold a password or a query. The key has a field of its own.")]
    SecretInBaseUrl,
    #[error("The model's API key holds a character that no key has.")]
    BadApiKey,
    #[error("The key cannot be stored, because the data folder cannot be written. Set SIDELONG_SECRET_KEY.")]
    NoSecret,
    #[error("A limit is a whole number from 0 to {}.", limits::PLAN_AMOUNT)]
    BadLimit,
    /// With the name of the parameter.
    #[error("This sign-in request has a missing or wrong {0}.")]
    BadAuthorization(String),
    /// Nothing was written. This is what would have been.
    #[error("This needs the user's approval.")]
    NeedsApproval(Box<Proposal>),
    #[error(transparent)]
    Import(#[from] ImportProblem),
    /// A mistake in a tool's arguments, worded for the model that made it.
    #[error("{0}")]
    Argument(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limited {
    Title,
    Body,
    File,
    Name,
    Text,
    Tags,
    Columns,
    Depth,
    TreeDepth,
    Items,
    Days,
}

impl Limited {
    /// Refuses an `amount` above `limit`.
    pub fn check(self, amount: usize, limit: usize) -> Result<()> {
        if amount > limit { Err(Problem::OverLimit { what: self, limit }.into()) } else { Ok(()) }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Title => "The title's length",
            Self::Body => "The note's size in bytes",
            Self::File => "The file's size in bytes",
            Self::Name => "The name's length",
            Self::Text => "The text's length",
            Self::Tags => "The number of tags",
            Self::Columns => "The number of columns",
            Self::Depth => "The nesting of boards",
            Self::TreeDepth => "The nesting of notes",
            Self::Items => "The number of items",
            Self::Days => "The number of days",
        }
    }
}

impl From<ImportProblem> for Error {
    fn from(problem: ImportProblem) -> Self {
        Self::Invalid(problem.into())
    }
}

/// Logs the cause, and tells callers only whether to try again.
#[cfg(feature = "server")]
impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use sqlx::Error::{ColumnDecode, Io, PoolClosed, PoolTimedOut, Tls};
        // A lost connection, a standby, a timeout, a deadlock, a full disk, or a server that is stopping or starting.
        const PASSING: [&str; 8] = ["08", "25006", "25P03", "55P03", "40", "53", "57", "58"];

        let code = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        match &error {
            // The process is stopping.
            PoolClosed => {}
            // The messages of these two quote the value, which may be somebody's text.
            ColumnDecode { index, .. } => tracing::error!("database: cannot read column {index}"),
            _ if code.starts_with("22") => tracing::error!("database: a value was refused with code {code}"),
            _ => tracing::error!("database: {error}"),
        }
        let is_passing = PASSING.iter().any(|class| code.starts_with(class));
        if is_passing || matches!(error, Io(_) | Tls(_) | PoolTimedOut | PoolClosed) {
            Self::Unavailable
        } else {
            Self::Internal
        }
    }
}
