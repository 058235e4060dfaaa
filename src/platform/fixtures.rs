//! Small boards for unit tests. One letter stands for a card: it is the title, and ten of it are the id.

use domain::{Board, ColumnId, NoteId};
use serde_json::json;

pub fn card(letter: char) -> NoteId {
    letter.to_string().repeat(10).parse().unwrap()
}

pub fn column(index: usize) -> ColumnId {
    card(char::from(b'p' + index as u8)).as_str().parse().unwrap()
}

/// `"ab||c"` has two cards, an empty column, and one card.
pub fn board(layout: &str) -> Board {
    let note = |letter| json!({ "id": card(letter), "title": letter, "excerpt": "", "tags": [], "created_at": 0, "updated_at": 0 });
    let columns = layout.split('|').enumerate().map(|(index, cards)| {
        json!({
            "id": column(index), "name": index.to_string(), "finished": false, "collapsed": false,
            "total": cards.len(), "hidden": 0, "cards": Vec::from_iter(cards.chars().map(note)),
        })
    });
    serde_json::from_value(json!({ "link": { "id": "workspace", "title": "" }, "columns": Vec::from_iter(columns) }))
        .unwrap()
}
