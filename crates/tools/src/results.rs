//! The shapes that results share, and the size that they may reach.

use domain::{ChangeMade, Effects, NoteId, NoteLink, Read, Result};
use serde_json::{Value, json};

use crate::{Outcome, ToolContext, mistake, summary::summary};

/// About 8,000 tokens, at the three bytes a token that dense JSON and CJK text both come to.
pub const RESULT_BYTES: usize = 24_000;

/// Models send 0 for a limit that they mean to leave out.
pub fn limit(asked: Option<usize>, usual: usize, most: usize) -> usize {
    asked.filter(|limit| *limit > 0).unwrap_or(usual).min(most)
}

/// In bytes of JSON.
pub fn size(value: &Value) -> usize {
    let mut bytes = Vec::with_capacity(512);
    serde_json::to_writer(&mut bytes, value).map_or(0, |()| bytes.len())
}

/// The largest count up to `most`, and at least one, for which `build` makes a result within the limit. With that result.
pub fn fit(most: usize, build: impl Fn(usize) -> Value) -> (usize, Value) {
    let fits = |result: &Value| size(result) <= RESULT_BYTES;
    let whole = build(most);
    if most <= 1 || fits(&whole) {
        return (most, whole);
    }
    let count = (1..most).collect::<Vec<_>>().partition_point(|count| fits(&build(*count))).max(1);
    (count, build(count))
}

/// As many of `items` as fit, from `cursor` on, under `key`.
pub fn list(key: &str, items: &[Value], cursor: Option<&str>) -> Result<Outcome> {
    let rest = items.get(offset(cursor)?..).unwrap_or_default();
    let (_, result) = fit(rest.len(), |count| {
        let mut result = json!({ key: rest[..count], "total": items.len() });
        if count < rest.len() {
            mark_cut(&mut result, count, items.len() - rest.len() + count);
        }
        result
    });
    Ok(plain(result))
}

pub fn offset(cursor: Option<&str>) -> Result<usize> {
    let offset = cursor.map_or(Ok(0), |cursor| cursor.trim().parse::<u32>());
    offset.map(|offset| offset as usize).map_err(|_| mistake("`cursor` must be the next_cursor of an earlier result."))
}

/// Of a result that has its `total`.
pub fn mark_cut(result: &mut Value, listed: usize, next_cursor: impl ToString) {
    result["next_cursor"] = next_cursor.to_string().into();
    result["partial"] = format!("{listed} of {} are listed. Pass next_cursor for more.", result["total"]).into();
}

/// Puts the part of `text` that starts at `offset` and fits in `room` under `key`. Offsets count characters; `room`
/// counts bytes of JSON.
pub fn add_page(entry: &mut Value, key: &str, text: &str, offset: usize, mut room: usize) {
    let mut rest = text.chars().skip(offset).peekable();
    let cost = |c: char| match c {
        '"' | '\\' | '\n' | '\t' | '\r' => 2,
        c if c.is_control() => 6,
        c => c.len_utf8(),
    };
    let page: String =
        std::iter::from_fn(|| rest.next_if(|c| room.checked_sub(cost(*c)).map(|left| room = left).is_some())).collect();
    if rest.peek().is_some() {
        entry["next_offset"] = (offset + page.chars().count()).into();
    }
    if rest.peek().is_some() || offset > 0 {
        entry[format!("{key}_length")] = text.chars().count().into();
    }
    if !page.is_empty() {
        entry[key] = page.into();
    }
}

/// A result that is one text, a page at a time.
pub fn paged(mut result: Value, key: &str, text: &str, offset: Option<usize>) -> Value {
    let room = RESULT_BYTES.saturating_sub(size(&result) + 200);
    add_page(&mut result, key, text, offset.unwrap_or_default(), room);
    if result.get("next_offset").is_some() {
        result["partial"] = "Not everything fitted. Ask again with next_offset as `offset`.".into();
    }
    result
}

/// Of a read that puts no notes on the receipt.
pub fn plain(result: Value) -> Outcome {
    Outcome { result, read: Read::Other }
}

pub fn changed(change: i64, result: Value) -> Outcome {
    made(change, result, Vec::new())
}

/// With the notes as they are now.
pub async fn changed_notes(context: &ToolContext, change: i64, ids: &[NoteId]) -> Result<Outcome> {
    let notes = context.store.summaries(&context.actor, ids).await?;
    let (_, result) = fit(notes.len(), |count| {
        let in_full = notes[..count].iter().map(|note| summary(note, context.clock));
        let mut result = json!({ "notes": in_full.chain(notes[count..].iter().map(|note| json!({ "id": note.id }))).collect::<Value>() });
        if count < notes.len() {
            result["partial"] = "All of it was done. The last notes are listed by id alone.".into();
        }
        result
    });
    Ok(made(change, result, notes.iter().map(Into::into).collect()))
}

fn made(number: i64, mut result: Value, notes: Vec<NoteLink>) -> Outcome {
    result["change_id"] = number.into();
    Outcome {
        result,
        read: Read::Change(ChangeMade { number, notes, effects: Effects::default(), told: Effects::default() }),
    }
}
