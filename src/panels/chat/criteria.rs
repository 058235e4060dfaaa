//! The filters of a read, in words.

use domain::{Criterion, Days, DaysIn, Lower, Moment, Operator};

use crate::{
    platform::names::{board_name, day_label},
    widgets::filters::{assignee_label, named_period},
};

pub fn spell(criterion: &Criterion) -> String {
    match criterion {
        Criterion::Tag(name) => text!(criterion.tag, name),
        Criterion::WithoutTag(name) => text!(criterion.without_tag, name),
        Criterion::Board(board) => text!(criterion.board, name = board_name(board)),
        Criterion::Columns(names) => text!(criterion.columns, name = names.join(" / ")),
        Criterion::WithoutColumns(names) => text!(criterion.without_columns, name = names.join(" / ")),
        Criterion::Finished(true) => text!(criterion.finished),
        Criterion::Finished(false) => text!(criterion.pending),
        Criterion::Assignee(who) => assignee_label(who),
        Criterion::Contains(words) => text!(criterion.contains, words),
        Criterion::Search(words) => text!(criterion.search, words),
        Criterion::Archived(true) => text!(archive.did),
        Criterion::Archived(false) => text!(archive.without).lower(),
        Criterion::Trashed => text!(criterion.trashed),
        Criterion::Under(note) => text!(tree.criterion, name = &note.title),
        Criterion::WithoutCards => text!(tree.without_cards).lower(),
        Criterion::Overdue => text!(date.overdue),
        Criterion::About(words) => text!(criterion.about, words),
        Criterion::AmongThose => text!(criterion.among),
        Criterion::Period { moment, period, days } => match (moment, spell_period(period, days)) {
            (Moment::Created, period) => text!(criterion.created, period),
            (Moment::Updated, period) => text!(criterion.updated, period),
            (Moment::Moved, period) => text!(criterion.moved, period),
        },
        Criterion::Property { name, operator, value, days } => {
            let value = days.as_ref().map_or_else(|| value.clone(), |days| spell_period(value, days));
            match operator {
                Operator::Is => text!(criterion.is, name, value),
                Operator::IsNot => text!(criterion.is_not, name, value),
                Operator::Contains => text!(criterion.has, name, value),
                Operator::LessThan => format!("{name} < {value}"),
                Operator::GreaterThan => format!("{name} > {value}"),
                Operator::IsEmpty => text!(criterion.is_empty, name),
                Operator::IsSet => text!(criterion.is_set, name),
            }
        }
    }
}

/// "today = 25 Dec in Europe/Paris". Other periods show as their days alone.
fn spell_period(period: &str, DaysIn { days, zone }: &DaysIn) -> String {
    match named_period(period) {
        Some(name) => format!("{name} = {}", text!(date.in_zone, days = spell_days(*days, false), zone)),
        None => spell_days(*days, true),
    }
}

pub fn spell_days(Days { first, last }: Days, with_year: bool) -> String {
    let [from, to] = [first, last].map(|day| day.map(|day| day_label(day, with_year)));
    match (from, to) {
        (None, Some(day)) => text!(date.until, day),
        (Some(day), None) => text!(date.from, day),
        (Some(from), Some(to)) if from != to => format!("{from} – {to}"),
        (day, _) => day.unwrap_or_default(),
    }
}
