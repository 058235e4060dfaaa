//! Notes, boards, properties and changes, as every tool shows them.

use domain::{Board, Clock, Column, Effect, Event, NoteSummary, Property, PropertyValue, Thing, text};
use serde_json::{Map, Value, json};

use crate::{names, people};

const LONGEST_TEXT: usize = 500;

/// Empty fields are left out.
pub fn summary(note: &NoteSummary, clock: Clock) -> Value {
    let mut summary = Map::with_capacity(10);
    let mut put = |field: &str, value: Value| summary.insert(field.to_owned(), value);
    put("id", note.id.as_str().into());
    put("title", text::shorten(&note.title, LONGEST_TEXT).into());
    if !note.tags.is_empty() {
        put("tags", note.tags.iter().map(|tag| tag.name.as_str()).collect());
    }
    if let Some(card) = &note.card {
        put("board", names::board_id(card.board.id).into());
        put("column", card.column_name.as_str().into());
        put("finished", card.finished.into());
    }
    if !note.properties.is_empty() {
        put("properties", note.properties.iter().map(|named| (&named.name, plain(&named.value))).collect());
    }
    for (flag, set) in [("has_board", note.has_board), ("pinned", note.pinned), ("trashed", note.trashed)] {
        if set {
            put(flag, true.into());
        }
    }
    put("created_at", clock.format(note.created_at).into());
    put("updated_at", clock.format(note.updated_at).into());
    if let Some(card) = &note.card {
        put("moved_at", clock.format(card.moved_at).into());
    }
    summary.into()
}

fn plain(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::Text(text) => json!(text::shorten(text, LONGEST_TEXT)),
        PropertyValue::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => json!(*number as i64),
        PropertyValue::Number(number) => json!(number),
        PropertyValue::Date(date) => json!(date),
        PropertyValue::Checked(checked) => json!(checked),
        PropertyValue::Choices(choices) => json!(choices),
        PropertyValue::People(people) => people.iter().map(people::label).collect(),
    }
}

/// A board without its cards.
pub fn outline(board: &Board) -> Value {
    let columns: Value = board.columns.iter().map(column).collect();
    json!({ "id": names::board_id(board.link.id), "name": text::shorten(names::board_name(&board.link), LONGEST_TEXT), "columns": columns })
}

pub fn column(column: &Column) -> Value {
    let mut entry = json!({ "name": column.name, "finished": column.finished, "total": column.total });
    if let Some(limit) = column.wip_limit {
        entry["wip_limit"] = limit.into();
    }
    entry
}

pub fn property(property: &Property) -> Value {
    let mut entry = json!({ "name": property.name, "type": property.kind });
    if property.kind.has_options() {
        entry["options"] = json!(property.options);
    }
    entry
}

pub fn effect(Effect { thing, name, event, board }: &Effect) -> Value {
    let either = |flag: &bool, yes: &str, no: &str| if *flag { yes } else { no }.to_owned();
    let what = match event {
        Event::Created => "created".to_owned(),
        Event::Deleted => "deleted".to_owned(),
        Event::Renamed { from, to } => format!("renamed from {} to {}", json!(from), json!(to)),
        Event::Edited { from, to } => format!("text edited, from version {from} to {to}"),
        Event::Moved(Some(column)) => format!("moved to {}", json!(column)),
        Event::Moved(None) => "taken off its board".to_owned(),
        Event::Reordered => "reordered".to_owned(),
        Event::Trashed(flag) => either(flag, "trashed", "restored"),
        Event::Pinned(flag) => either(flag, "pinned", "unpinned"),
        Event::Hidden(flag) => either(flag, "hidden", "shown"),
        Event::HasBoard(flag) => either(flag, "given a board", "its board deleted"),
        Event::Tagged(tag, flag) => format!("tag {} {}", json!(tag), either(flag, "added", "removed")),
        Event::Attached(file, flag) => format!("file {} {}", json!(file), either(flag, "attached", "removed")),
        Event::Commented(flag) => either(flag, "commented on", "a comment deleted"),
        Event::Role(Some(role)) => format!("given the role {}", json!(role)),
        Event::Role(None) => "no longer a member".to_owned(),
        Event::Value { property, value: Some(value) } => format!("{} set to {}", json!(property), json!(value)),
        Event::Value { property, value: None } => format!("{} cleared", json!(property)),
        Event::Changed(field) => format!("{field} changed"),
    };
    let mut entry = match thing {
        Thing::Note(id) => json!({ "type": "note", "id": id, "name": name, "what": what }),
        other => json!({ "type": other, "name": name, "what": what }),
    };
    if let Some(board) = board {
        entry["board"] = names::board_name(board).into();
    }
    entry
}
