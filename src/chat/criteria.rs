//! The filters of a read, in words.

use domain::{Criterion, Days, DaysIn, Moment, Operator};

use crate::{
    filters::{assignee_label, named_period},
    ui::{board_name, day_label},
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
        Criterion::Trashed => text!(criterion.trashed),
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
fn spell_period(period: &str, DaysIn { days: Days { first, last }, zone }: &DaysIn) -> String {
    let name = named_period(period);
    let [from, to] = [first, last].map(|day| day.map_or_else(|| "…".to_owned(), |day| day_label(day, name.is_none())));
    let days = text!(date.in_zone, days = if first == last { from } else { format!("{from} – {to}") }, zone);
    name.map_or_else(|| days.clone(), |name| format!("{name} = {days}"))
}
