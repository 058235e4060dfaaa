//! How titles and numbers are shown, in the reader's language.

use domain::{BoardLink, BoardRef};

use super::language;
use crate::platform::language::Locale;

pub fn note_title(title: &str) -> String {
    if title.is_empty() { text!(note.untitled) } else { title.to_owned() }
}

pub fn board_name(board: &BoardLink) -> String {
    if board.id == BoardRef::Workspace { text!(board.workspace) } else { note_title(&board.title) }
}

/// "12,500", or "12 500" outside English.
pub fn format_number(number: i64) -> String {
    let separator = if language::current() == Locale::en { "," } else { "\u{202f}" };
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{}{separator}{:03}", format_number(thousands), (number % 1_000).abs()),
    }
}
