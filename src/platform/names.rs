//! How titles, roles, days and numbers are shown, in the reader's language.

use chrono::{Datelike, NaiveDate};
use domain::{BoardLink, BoardRef, Field, NoticeKind, PropertyValue, Role};

use super::language;

pub fn note_title(title: &str) -> String {
    if title.is_empty() { text!(note.untitled) } else { title.to_owned() }
}

pub fn board_name(board: &BoardLink) -> String {
    if board.id == BoardRef::Workspace { text!(board.workspace) } else { note_title(&board.title) }
}

pub fn field_name(field: &Field) -> String {
    match field {
        Field::Title => text!(editor.title),
        Field::Column => text!(details.column),
        Field::Tags => text!(details.tags),
        Field::Text => text!(fields.text),
        Field::Cover => text!(fields.cover),
        Field::Created => text!(list.created),
        Field::Updated => text!(list.updated),
        Field::Property(name) => name.clone(),
    }
}

pub fn role_name(role: Role) -> String {
    match role {
        Role::Owner => text!(role.owner),
        Role::Editor => text!(role.editor),
        Role::Viewer => text!(role.viewer),
    }
}

/// Without a name, its author's account is gone.
pub fn notice_words(kind: NoticeKind, author: Option<&str>, title: &str) -> String {
    let (name, title) = (author.map_or_else(|| text!(team.gone), str::to_owned), note_title(title));
    match kind {
        NoticeKind::Mention => text!(inbox.mention, name, title),
        NoticeKind::Comment => text!(inbox.comment, name, title),
        NoticeKind::Assignment => text!(inbox.assignment, name, title),
        NoticeKind::Reminder => text!(remind.notice, title),
    }
}

/// "25 Dec", or "25 Dec 2026".
pub fn day_label(day: NaiveDate, with_year: bool) -> String {
    let months = text!(date.months);
    let month = months.split(' ').nth(day.month0() as usize).unwrap_or_default();
    match with_year {
        true => text!(date.with_year, day = day.day(), month, year = day.year()),
        false => text!(date.short, day = day.day(), month),
    }
}

/// "Fri 25 Dec".
pub fn weekday_label(day: NaiveDate) -> String {
    let names = text!(date.weekdays);
    let name = names.split(' ').nth(day.weekday().num_days_from_monday() as usize).unwrap_or_default();
    format!("{name} {}", day_label(day, false))
}

/// How a note's date is written: "Tomorrow", with its weekday in the coming week, and with its year in another.
pub fn day_words(day: NaiveDate, today: NaiveDate) -> String {
    match (day - today).num_days() {
        -1 => text!(date.yesterday),
        0 => text!(date.today),
        1 => text!(date.tomorrow),
        2..=7 => weekday_label(day),
        _ => day_label(day, today.year() != day.year()),
    }
}

/// A number as programs write it. The WASM has serde's parser anyway, and the standard library's is 13 KB more.
pub fn plain_number(text: &str) -> Option<f64> {
    serde_json::from_slice(text.as_bytes()).ok()
}

pub fn value_text(value: &PropertyValue) -> String {
    match value {
        PropertyValue::Number(number) => language::numerals().write(*number),
        other => other.to_string(),
    }
}

/// "12,500", or "12 500" outside English.
pub fn format_number(number: i64) -> String {
    let separator = if language::current() == "en" { "," } else { "\u{202f}" };
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{}{separator}{:03}", format_number(thousands), (number % 1_000).abs()),
    }
}
