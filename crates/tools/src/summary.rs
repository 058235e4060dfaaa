//! A note as every tool shows it, and the size that a result may reach.

use domain::{Clock, NoteSummary, PropertyValue, text};
use serde_json::{Map, Value, json};

use crate::names;

/// About 8,000 tokens, at the three bytes a token that dense JSON and CJK text both come to.
pub const RESULT_BYTES: usize = 24_000;

const LONGEST_TEXT: usize = 500;

/// Empty fields are left out.
pub fn summary(note: &NoteSummary, clock: Clock) -> Value {
    let mut summary = json!({ "id": note.id, "title": text::shorten(&note.title, LONGEST_TEXT) });
    if !note.tags.is_empty() {
        summary["tags"] = note.tags.iter().map(|tag| tag.name.as_str()).collect();
    }
    if let Some(card) = &note.card {
        summary["board"] = names::board_id(card.board.id).into();
        summary["column"] = card.column_name.as_str().into();
        summary["finished"] = card.finished.into();
    }
    if !note.properties.is_empty() {
        let values = note.properties.iter().map(|named| (named.name.clone(), plain(&named.value)));
        summary["properties"] = values.collect::<Map<_, _>>().into();
    }
    for (flag, set) in [("has_board", note.has_board), ("pinned", note.pinned), ("trashed", note.trashed)] {
        if set {
            summary[flag] = true.into();
        }
    }
    summary["created_at"] = clock.format(note.created_at).into();
    summary["updated_at"] = clock.format(note.updated_at).into();
    if let Some(card) = &note.card {
        summary["moved_at"] = clock.format(card.moved_at).into();
    }
    summary
}

fn plain(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::Text(text) => json!(text::shorten(text, LONGEST_TEXT)),
        PropertyValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => json!(*number as i64),
        PropertyValue::Number(number) => json!(number),
        PropertyValue::Date(date) => json!(date),
        PropertyValue::Checked(checked) => json!(checked),
        PropertyValue::Choices(choices) => json!(choices),
    }
}

/// The largest count up to `most`, and at least one, for which `build` makes a result within the limit.
pub fn count_that_fits(most: usize, build: impl Fn(usize) -> Value) -> usize {
    let counts: Vec<_> = (1..=most).collect();
    counts.partition_point(|count| build(*count).to_string().len() <= RESULT_BYTES).max(1)
}
