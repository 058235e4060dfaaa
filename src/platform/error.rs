//! The domain's error as server functions return it, and its message in the reader's language.

use domain::{Error, Limited, Numerals, Problem, PropertyKind, limits};
use leptos::server_fn::{
    codec::JsonEncoding,
    error::{FromServerFnError, ServerFnErrorErr},
};
use serde::{Deserialize, Serialize};

use super::{import_error, names::format_number};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppError(pub Error);

impl From<Error> for AppError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl FromServerFnError for AppError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        Self(match error {
            // No answer, or a proxy's in place of ours.
            ServerFnErrorErr::Request(_) | ServerFnErrorErr::Deserialization(_) => Error::Unavailable,
            other => {
                leptos::logging::warn!("server function: {other}");
                Error::Internal
            }
        })
    }
}

impl AppError {
    /// Whether it says nothing about the request itself, which may work later as it is.
    pub fn is_passing(&self) -> bool {
        matches!(self.0, Error::Unavailable | Error::SignedOut)
    }

    pub fn message(&self) -> String {
        match &self.0 {
            Error::SignedOut => text!(error.signed_out),
            Error::NotFound => text!(error.not_found),
            Error::Forbidden => text!(error.forbidden),
            Error::Conflict => text!(error.conflict),
            Error::Unavailable => text!(error.unavailable),
            Error::Internal => text!(error.internal),
            Error::Invalid(problem) => problem_message(problem),
        }
    }
}

pub fn not_a_number(typed: &str) -> String {
    let numerals = super::language::numerals();
    match [Numerals::Comma, Numerals::Point].map(|style| style.read(typed).map(|number| numerals.write(number))) {
        [Some(first), Some(second)] => text!(properties.two_numbers, typed, first, second),
        _ => text!(properties.bad_number, typed, example = numerals.write(1234.5)),
    }
}

fn problem_message(problem: &Problem) -> String {
    match problem {
        Problem::OverLimit { what, limit } => match what {
            Limited::Title | Limited::Name | Limited::Text => text!(error.too_long, limit),
            Limited::Body | Limited::File => text!(error.too_large, limit = limit >> 20),
            Limited::Tags | Limited::Columns | Limited::Items | Limited::Days => text!(error.too_many, limit),
            Limited::Depth => text!(error.too_deep, limit),
            Limited::TreeDepth => text!(tree.too_deep, limit),
        },
        Problem::Empty => text!(error.empty),
        Problem::BadEmail => text!(error.bad_email),
        Problem::ShortPassword => text!(error.short_password, limit = limits::PASSWORD_MIN),
        Problem::EmailTaken => text!(error.email_taken),
        Problem::WrongPassword => text!(error.wrong_password),
        Problem::TooManyAttempts => text!(error.too_many_attempts),
        Problem::BadSetupCode => text!(error.bad_setup_code),
        Problem::WrongOwnPassword => text!(error.wrong_own_password),
        Problem::BadLink => text!(error.bad_link),
        Problem::SignUpClosed => text!(error.sign_up_closed),
        Problem::SignOnUnfinished => text!(error.sign_on_unfinished),
        Problem::ProviderFailed => text!(error.provider_failed),
        Problem::OtherIssuer => text!(error.other_issuer),
        Problem::EmailUnverified => text!(error.email_unverified),
        Problem::LastOwner(name) => text!(error.last_owner, name),
        Problem::LastAdmin => text!(error.last_admin),
        Problem::NameTaken(name) => text!(error.name_taken, name),
        Problem::BoardCycle => text!(error.board_cycle),
        Problem::BadRule(rule) => text!(repeat.bad, rule),
        Problem::OnlyCardsRepeat => text!(repeat.only_cards),
        Problem::NoTemplate(name) => text!(template.none, name),
        Problem::BadPushTarget => text!(notify.bad_push),
        Problem::BadWebhookUrl => text!(webhook.bad_url),
        Problem::TreeCycle => text!(tree.cycle),
        Problem::LastColumn => text!(error.last_column),
        Problem::ColumnNotEmpty => text!(error.column_not_empty),
        Problem::InTrash => text!(error.in_trash),
        Problem::BadValue { property, kind: PropertyKind::Url } => text!(error.bad_url, name = property),
        Problem::BadValue { property, .. } => text!(error.bad_value, name = property),
        Problem::BadBaseUrl => text!(error.bad_base_url),
        Problem::SecretInBaseUrl => text!(error.secret_in_base_url),
        Problem::BadApiKey => text!(error.bad_api_key),
        Problem::NoSecret => text!(error.no_secret),
        Problem::BadLimit => text!(error.bad_limit, limit = format_number(limits::PLAN_AMOUNT)),
        Problem::TurnRunning => text!(error.turn_running),
        Problem::TooManyCalls => text!(error.too_many_attempts),
        Problem::BadAuthorization(name) => text!(consent.faulty, name),
        // Only models get these.
        Problem::Argument(_) | Problem::NotUploaded | Problem::NeedsApproval(_) => problem.to_string(),
        Problem::Import(problem) => import_error::message(problem),
    }
}
