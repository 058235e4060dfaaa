//! Fills a scratch workspace from a file in `workspaces/`.

use std::{collections::BTreeMap, fs};

use domain::{Clock, Tz};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use store::{Actor, testing::Fixture};
use tools::ToolContext;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workspace {
    pub language: String,
    /// New names for To Do, In Progress and Done.
    columns: [String; 3],
    /// Each with its type.
    #[serde(default)]
    properties: BTreeMap<String, String>,
    pub notes: Vec<Note>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    pub title: String,
    body: String,
    tags: Vec<String>,
    properties: BTreeMap<String, String>,
    board: Option<String>,
    column: Option<String>,
    /// Of a board of its own.
    columns: Vec<String>,
    /// When it was created and last changed. The default is long before every case.
    at: Option<String>,
}

pub fn read<T: DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/evals/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    toml::from_str(&fs::read_to_string(&path).expect(&path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

impl Workspace {
    pub fn named(name: &str) -> Self {
        read(&format!("workspaces/{name}"))
    }

    pub async fn seed(&self, it: &Fixture) -> Actor {
        let actor = it.store.scratch_workspace(&it.actor, false).await.unwrap();
        let clock = Clock { now: chrono::Utc::now(), zone: Tz::UTC };
        let context = ToolContext::new(it.store.clone(), Default::default(), actor.clone(), clock);
        let call = async |tool, arguments: Value| match tools::call(&context, tool, arguments.clone()).await {
            Ok(outcome) => outcome.result,
            Err(error) => panic!("{tool} {arguments}: {error}"),
        };
        for (column, name) in ["To Do", "In Progress", "Done"].iter().zip(&self.columns) {
            call("update_column", json!({ "column": column, "name": name })).await;
        }
        for (name, kind) in &self.properties {
            call("create_property", json!({ "name": name, "type": kind })).await;
        }
        for Note { title, body, tags, properties, board, column, columns, at } in &self.notes {
            let note = json!({ "title": title, "body": body, "tags": tags, "properties": properties, "board": board, "column": column });
            let id = call("create_notes", json!({ "notes": [note] })).await["notes"][0]["id"].take();
            if !columns.is_empty() {
                call("create_board", json!({ "note": id, "columns": columns })).await;
            }
            it.backdate(serde_json::from_value(id).unwrap(), at.as_deref().unwrap_or("2026-01-15T12:00:00Z")).await;
        }
        actor
    }
}
