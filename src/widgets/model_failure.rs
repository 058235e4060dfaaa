//! Why a turn failed, in words.

use domain::{Failure, Measure};

use crate::platform::names::day_label;

pub fn explain(failure: Failure) -> String {
    match failure {
        Failure::NoModel => text!(chat.no_model),
        Failure::Unreachable => text!(failure.unreachable),
        Failure::TooSlow => text!(failure.too_slow),
        Failure::KeyRefused => text!(failure.key_refused),
        Failure::KeyUnreadable => text!(failure.key_unreadable),
        Failure::PlanSpent { measure, resets } => match (measure, day_label(resets.date_naive(), true)) {
            (Measure::Messages, day) => text!(failure.no_messages, day),
            (Measure::Tokens, day) => text!(failure.no_tokens, day),
        },
        Failure::TooManySteps(limit) => text!(failure.too_many_steps, limit),
        Failure::RateLimited => text!(failure.rate_limited),
        Failure::TooLong => text!(failure.too_long),
        Failure::Cut => text!(failure.cut),
        Failure::Nonsense => text!(failure.nonsense),
        Failure::Looping => text!(failure.looping),
        Failure::Interrupted => text!(failure.interrupted),
        Failure::Provider(reason) if reason.starts_with("404 ") || reason.starts_with("405 ") => {
            text!(failure.wrong_address, reason)
        }
        Failure::Provider(reason) => text!(failure.provider, reason),
    }
}
