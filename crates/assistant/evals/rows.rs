//! A workspace as lines of text, for telling what a turn changed.

use std::collections::BTreeMap;

use store::{Actor, NoteFilter, Page, Store};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub title: String,
    /// Such as "title: Plan", "column: Done", "tag: work", "Due: 2026-03-11", "in the trash" and "text: a line".
    pub lines: Vec<String>,
}

/// By id. One more row, "workspace", has a line such as "column: Done" for each column and property.
pub type Rows = BTreeMap<String, Row>;

pub async fn rows(store: &Store, actor: &Actor) -> Rows {
    let mut rows = Rows::new();
    for trashed in [false, true] {
        let filter = NoteFilter { trashed, ..NoteFilter::default() };
        for note in store.list_notes(actor, &filter, Page::latest(1_000)).await.unwrap().notes {
            let body = store.note(actor, note.id).await.unwrap().body;
            let mut lines = vec![format!("title: {}", note.title)];
            lines.extend(note.card.map(|card| format!("column: {}", card.column_name)));
            lines.extend(note.tags.iter().map(|tag| format!("tag: {}", tag.name)));
            lines.extend(note.properties.iter().map(|named| format!("{}: {}", named.name, named.value)));
            lines.extend(
                [("in the trash", trashed), ("pinned", note.pinned)]
                    .iter()
                    .filter(|flag| flag.1)
                    .map(|flag| flag.0.to_owned()),
            );
            lines.extend(body.lines().filter(|line| !line.is_empty()).map(|line| format!("text: {line}")));
            rows.insert(note.id.to_string(), Row { title: note.title, lines });
        }
    }
    let columns = store.boards(actor).await.unwrap().into_iter().flat_map(|board| board.columns);
    let properties =
        store.properties(actor).await.unwrap().into_iter().map(|property| format!("property: {}", property.name));
    let lines = columns.map(|column| format!("column: {}", column.name)).chain(properties).collect();
    rows.insert("workspace".to_owned(), Row { title: "workspace".to_owned(), lines });
    rows
}
