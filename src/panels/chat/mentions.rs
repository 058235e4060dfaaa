//! The notes and boards that a message points at with `@`.

use domain::Mention;
use leptos::prelude::*;

use crate::platform::{
    names::{board_name, note_title},
    storage,
};

const STORAGE_KEY: &str = "mentions";

pub fn mention_name(mention: &Mention) -> String {
    match mention {
        Mention::Note(note) => note_title(&note.title),
        Mention::Board(board) => board_name(board),
    }
}

/// The mentions whose names are in the text. They survive a reload, as it does.
pub fn still_named(mentions: RwSignal<Vec<Mention>>, typed: RwSignal<String>) -> Memo<Vec<Mention>> {
    let is_named = move |mention: &Mention| typed.read().contains(&format!("@{}", mention_name(mention)));
    let named = Memo::new(move |_| mentions.get().into_iter().filter(is_named).collect::<Vec<_>>());
    Effect::new(move |started: Option<()>| {
        if started.is_none() {
            mentions.set(storage::load(STORAGE_KEY).unwrap_or_default());
        }
        mentions.with(
            |all| if all.is_empty() { storage::remove(STORAGE_KEY) } else { _ = storage::save(STORAGE_KEY, all) },
        );
    });
    named
}
