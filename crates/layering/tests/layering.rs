//! The layers of the three largest crates, from the top. A module may use only those in lower layers.

use std::path::Path;

use sidelong_layering::{Graph, read_tree};

const APP: [&str; 6] = ["cli server", "app", "pages panels", "widgets", "sync ui", "platform"];
const PAGES: [&str; 1] =
    ["activity admin auth board consent inbox notes organise public_link settings today workspace"];
const PANELS: [&str; 1] = ["chat import note"];

const STORE: [&str; 9] = [
    "testing",
    "open",
    "accounts browser webhooks",
    "assistant connections history import indexing jobs query teams",
    "content",
    "commit rows",
    "auth read",
    "change",
    "db",
];

const ASSISTANT: [&str; 8] =
    ["model_test", "service", "setup", "strategy", "turn", "conversation", "fields prompt", "language provider"];

const NONE: [&str; 0] = [];

fn graph(folder: &str) -> Graph {
    Graph::new(&read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)))
}

#[test]
fn the_app_imports_only_downwards() {
    let app = graph("src");
    assert_eq!([app.upward("", &APP), app.upward("pages", &PAGES), app.upward("panels", &PANELS)].concat(), NONE);
    assert_eq!(app.circle(), None);
}

#[test]
fn the_store_imports_only_downwards() {
    let store = graph("crates/store/src");
    assert_eq!(store.upward("", &STORE), NONE);
    assert_eq!(store.circle(), None);
}

#[test]
fn the_assistant_imports_only_downwards() {
    assert_eq!(graph("crates/assistant/src").upward("", &ASSISTANT), NONE);
}

fn planted(module: &str, code: &str) -> Graph {
    let files = [
        ("", "pub use pages::board::Board;"),
        ("pages", ""),
        ("pages/board", "use crate::ui::Menu; impl Store { fn board(&self) {} }"),
        ("sync", ""),
        ("ui", "pub use menu::Menu;"),
        ("ui/menu", "use super::icon::Icon;"),
        ("ui/icon", ""),
        (module, code),
    ];
    Graph::new(&files.into_iter().map(|(module, code)| (module.to_owned(), code.to_owned())).collect())
}

#[test]
fn every_way_of_reaching_up_or_sideways_is_caught() {
    let upward = |module, code| planted(module, code).upward("", &["pages", "sync ui"]);
    assert_eq!(upward("sync", "use std::fs;"), NONE);
    for code in [
        "use crate::{pages::board::{self, Board}};",
        "use super::pages::board::*;",
        "use crate::Board as Kanban;",
        "fn draw() { view! { <p>{crate::pages::board::name()}</p> } }",
        "impl Store { fn load(&self) { self.board(); } }",
        "fn load(store: &Store) { store.board(); }",
    ] {
        assert_eq!(upward("sync", code), ["sync uses pages/board"], "{code}");
    }
    assert_eq!(upward("sync", "use crate::ui::Menu;"), ["sync uses ui/menu"]);
    assert_eq!(upward("helpers", ""), ["helpers is in no layer"]);
}

#[test]
fn a_circle_within_a_layer_is_caught() {
    assert_eq!(planted("ui/icon", "").circle(), None);
    assert_eq!(planted("ui/icon", "use super::Menu;").circle().as_deref(), Some("ui/menu -> ui/icon -> ui/menu"));
}
