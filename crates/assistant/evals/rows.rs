//! A workspace as lines of text, for telling what a turn changed.

use std::collections::BTreeMap;

use store::{Actor, Extent, Store};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub title: String,
    /// Such as "title: Plan", "column: Done", "tag: work", "Due: 2026-03-11", "in the trash" and "text: a line".
    pub lines: Vec<String>,
}

/// By id. One more row, "workspace", has a line for each column and property.
pub type Rows = BTreeMap<String, Row>;

pub async fn rows(store: &Store, actor: &Actor) -> Rows {
    let mut rows = Rows::new();
    let mut snapshot = store.snapshot(actor).await.unwrap();
    let ids: Vec<_> = snapshot.outlines(Extent::Workspace).await.unwrap().iter().map(|note| note.id).collect();
    for exported in snapshot.notes(&ids).await.unwrap() {
        let note = exported.note.summary;
        let mut lines = vec![format!("title: {}", note.title)];
        lines.extend(note.card.map(|card| format!("column: {}", card.column_name)));
        lines.extend(note.tags.iter().map(|tag| format!("tag: {}", tag.name)));
        lines.extend(note.properties.iter().map(|named| format!("{}: {}", named.name, named.value)));
        lines.extend(note.schedule.repeat.map(|repeat| format!("repeat: {}", repeat.rule)));
        lines.extend(note.schedule.reminder.and_then(|it| it.at).map(|at| format!("remind: {}", at.format("%FT%R"))));
        lines.extend(note.pinned.then(|| "pinned".to_owned()));
        lines.extend(exported.note.body.lines().filter(|line| !line.is_empty()).map(|line| format!("text: {line}")));
        lines.extend(exported.comments.iter().map(|comment| format!("comment: {}", comment.text)));
        rows.insert(note.id.to_string(), Row { title: note.title, lines });
    }
    let columns = store.boards(actor).await.unwrap().into_iter().flat_map(|board| board.columns);
    let properties =
        store.properties(actor).await.unwrap().into_iter().map(|property| format!("has property {}", property.name));
    let lines = columns.map(|column| format!("has column {}", column.name)).chain(properties).collect();
    rows.insert("workspace".to_owned(), Row { title: "workspace".to_owned(), lines });
    rows
}

/// The rows of `now`, and those of `before` that have gone since, as being in the trash.
pub fn with_trashed(before: &Rows, mut now: Rows) -> Rows {
    for (id, row) in before {
        let lines = row.lines.iter().cloned().chain(["in the trash".to_owned()]).collect();
        now.entry(id.clone()).or_insert(Row { title: row.title.clone(), lines });
    }
    now
}

/// The ids of the notes with this title, or of those that pass a selector such as
/// `* column: Doing & Due < 2026-03-10 & !tag: billing`.
pub fn select<'a>(rows: &'a Rows, name: &str) -> Vec<&'a String> {
    let passes = |row: &Row, test: &str| {
        let value = |name: &str| row.lines.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        match (test.split_once(" < "), test.split_once(" > ")) {
            (Some((name, limit)), _) => value(name).is_some_and(|value| value < limit),
            (_, Some((name, limit))) => value(name).is_some_and(|value| value > limit),
            _ => row.lines.iter().any(|line| line == test),
        }
    };
    let fits = |row: &Row| match name.strip_prefix("* ") {
        Some(tests) => {
            tests.split(" & ").all(|test| passes(row, test.trim_start_matches('!')) != test.starts_with('!'))
        }
        None => row.title == name,
    };
    rows.iter().filter(|(id, row)| *id != "workspace" && fits(row)).map(|(id, _)| id).collect()
}
