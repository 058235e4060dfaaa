//! A page's filters, in words.

use domain::{Condition, Lower, ME, Moment, NOBODY, NoteId, Operator};
use leptos::prelude::*;

use crate::{
    platform::{
        language::numerals,
        names::{day_label, note_title, plain_number},
    },
    sync::replica::Rows,
};

/// As its pill and its chip say it.
pub fn condition_label(condition: &Condition) -> String {
    match condition {
        Condition::WithoutTag(name) => format!("{}{}{name}", text!(filter.without_tag), text!(common.colon)),
        Condition::Column(name) => format!("{}{}{name}", text!(filter.in_column), text!(common.colon)),
        Condition::WithoutColumn(name) => format!("{}{}{name}", text!(filter.not_in_column), text!(common.colon)),
        Condition::Finished(true) => text!(filter.finished),
        Condition::Finished(false) => text!(filter.pending),
        Condition::Archived(true) => text!(archive.state),
        Condition::Archived(false) => text!(archive.without),
        Condition::Templates(true) => text!(template.all),
        Condition::Templates(false) => text!(template.without),
        Condition::Cards(true) => text!(tree.with_cards),
        Condition::Cards(false) => text!(tree.without_cards),
        Condition::Under(id) => match title_of(*id) {
            Some(name) => text!(tree.under, name),
            None => text!(tree.under_unknown),
        },
        Condition::Assignee(who) => assignee_label(who),
        Condition::Period(moment, period) => {
            format!("{}{}{}", moment_name(*moment), text!(common.colon), period_name(period))
        }
        Condition::Property { name, operator, value } => {
            // A condition does not say what type its property has, but a date's value gives it away.
            let (shown, is_date) = match (value.as_str(), known_period(value)) {
                ("true", _) => (text!(common.yes), false),
                ("false", _) => (text!(common.no), false),
                (_, Some(period)) => (period, true),
                _ if matches!(operator, Operator::LessThan | Operator::GreaterThan) => {
                    (plain_number(value).map_or_else(|| value.clone(), |number| numerals().write(number)), false)
                }
                _ => (value.parse().ok().and_then(title_of).unwrap_or_else(|| value.clone()), false),
            };
            format!("{name} {} {shown}", operator_name(*operator, is_date)).trim_end().to_owned()
        }
    }
}

fn title_of(note: NoteId) -> Option<String> {
    Some(note_title(&use_context::<Rows>()?.shown.read().link(note)?.title))
}

pub fn assignee_label(who: &str) -> String {
    match who {
        ME => text!(filter.mine),
        NOBODY => text!(filter.unassigned),
        name => text!(filter.assigned_to_named, name),
    }
}

pub fn moment_name(moment: Moment) -> String {
    match moment {
        Moment::Created => text!(list.created),
        Moment::Updated => text!(list.updated),
        Moment::Moved => text!(list.moved),
    }
}

pub fn operator_name(operator: Operator, of_dates: bool) -> String {
    match operator {
        Operator::Is => text!(operator.is),
        Operator::IsNot => text!(operator.is_not),
        Operator::Contains => text!(operator.contains),
        Operator::LessThan if of_dates => text!(operator.before),
        Operator::GreaterThan if of_dates => text!(operator.after),
        Operator::LessThan => text!(operator.below),
        Operator::GreaterThan => text!(operator.above),
        Operator::IsEmpty => text!(operator.is_empty),
        Operator::IsSet => text!(operator.is_set),
    }
}

pub fn period_name(period: &str) -> String {
    known_period(period).unwrap_or_else(|| period.to_owned())
}

fn known_period(period: &str) -> Option<String> {
    let days = |prefix| period.strip_prefix(prefix)?.strip_suffix("_days");
    let day =
        |text: &str| if text.is_empty() { Some("…".to_owned()) } else { Some(day_label(text.parse().ok()?, true)) };
    named_period(period)
        .or_else(|| days("last_").map(|number| text!(date.last_days, number)))
        .or_else(|| days("next_").map(|number| text!(date.next_days, number)))
        .or_else(|| match period.split_once("..") {
            Some((first, last)) => Some(format!("{} – {}", day(first)?, day(last)?)),
            None => day(period).filter(|_| !period.is_empty()),
        })
}

/// A period that takes no number or date.
pub fn named_period(period: &str) -> Option<String> {
    Some(match period {
        "today" => text!(date.today).lower(),
        "yesterday" => text!(date.yesterday).lower(),
        "tomorrow" => text!(date.tomorrow).lower(),
        "this_week" => text!(date.this_week),
        "last_week" => text!(date.last_week),
        "next_week" => text!(date.next_week),
        "this_month" => text!(date.this_month),
        "last_month" => text!(date.last_month),
        "next_month" => text!(date.next_month),
        _ => return None,
    })
}
