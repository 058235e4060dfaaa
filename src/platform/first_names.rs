//! What a new account's workspace, columns and example cards are called.

use store::FirstNames;

/// In the language of the request.
pub fn first_names() -> FirstNames {
    let list = |names: String| names.split(", ").map(str::to_owned).collect();
    FirstNames {
        workspace: text!(first.workspace),
        columns: list(text!(board.first_columns)),
        cards: [text!(first.waiting), text!(first.begun), text!(first.finished)].map(list),
    }
}
