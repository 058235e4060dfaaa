//! Fills a workspace from a file in `workspaces/`.

use std::{collections::BTreeMap, fs};

use domain::{Clock, Role, Tz, WorkspaceId};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use store::{
    Actor, Visitor,
    testing::{Fixture, PASSWORD},
};
use tools::ToolContext;

use crate::workbench;

const LONG_AGO: &str = "2026-01-15T12:00:00Z";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Workspace {
    pub language: String,
    columns: Vec<String>,
    /// The asker's colleagues. The asker is called "me".
    members: Vec<String>,
    /// Each with its type.
    properties: BTreeMap<String, String>,
    options: BTreeMap<String, Vec<String>>,
    notes: Vec<Note>,
    batch: Vec<Batch>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Note {
    title: String,
    body: String,
    tags: Vec<String>,
    properties: BTreeMap<String, String>,
    board: Option<String>,
    column: Option<String>,
    parent: Option<String>,
    /// Of a board of its own.
    #[serde(skip_serializing)]
    columns: Vec<String>,
    /// When it was created and last changed.
    #[serde(skip_serializing)]
    at: Option<String>,
}

/// Many cards. Each takes the next element of every list, round and round, and an empty one stands for none.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Batch {
    count: usize,
    titles: Vec<String>,
    columns: Vec<String>,
    tags: Vec<String>,
    properties: BTreeMap<String, Vec<String>>,
}

pub fn read<T: DeserializeOwned>(name: &str) -> T {
    let path = format!("{}/evals/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    toml::from_str(&fs::read_to_string(&path).expect(&path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

impl Workspace {
    pub fn named(name: &str) -> Self {
        if name == workbench::NAME {
            Self { language: "English".into(), ..Self::default() }
        } else {
            read(&format!("workspaces/{name}"))
        }
    }

    /// A new workspace of the fixture's user.
    pub async fn seed(&self, it: &Fixture) -> Actor {
        let (store, id) = (&it.store, WorkspaceId::random());
        store.set_name(&it.actor, "me").await.unwrap();
        store.create_workspace(&it.actor, id, id.as_str(), &self.columns).await.unwrap();
        let actor = Actor { workspace: id, ..it.actor.clone() };
        if self.notes.is_empty() {
            workbench::seed(store, &actor).await;
        }
        for name in &self.members {
            let email = format!("{name}@example.com");
            let colleague = match store.actor_for_email(&email).await {
                Ok(known) => known.through(store::Surface::App),
                Err(_) => store.add_account(&email, PASSWORD).await.unwrap(),
            };
            let code = store.invite(&actor, Role::Editor).await.unwrap();
            store.accept_invitation(&colleague, &code, &Visitor::default()).await.unwrap();
        }
        let clock = Clock { now: chrono::Utc::now(), zone: Tz::UTC };
        let context = ToolContext::new(store.clone(), Default::default(), actor.clone(), clock);
        let call = async |tool, arguments: Value| match tools::call(&context, tool, arguments.clone()).await {
            Ok(outcome) => outcome.result,
            Err(error) => panic!("{tool} {arguments}: {error}"),
        };
        for (name, kind) in &self.properties {
            call("create_property", json!({ "name": name, "type": kind, "options": self.options.get(name) })).await;
        }
        for note in &self.notes {
            let id = call("create_notes", json!({ "notes": [note] })).await["notes"][0]["id"].take();
            if !note.columns.is_empty() {
                call("create_board", json!({ "note": id, "columns": note.columns })).await;
            }
        }
        let cards: Vec<_> =
            self.batch.iter().flat_map(|batch| (0..batch.count).map(|place| batch.card(place))).collect();
        for cards in cards.chunks(100) {
            call("create_notes", json!({ "notes": cards })).await;
        }
        self.backdate(it, &actor).await;
        actor
    }

    pub async fn backdate(&self, it: &Fixture, actor: &Actor) {
        let dated = self.notes.iter().filter_map(|note| Some((Some(&note.title), note.at.as_deref()?)));
        for (title, at) in [(None, LONG_AGO)].into_iter().chain(dated) {
            let update = "update notes set created_at = $3::timestamptz, updated_at = $3::timestamptz,
                              moved_at = case when column_id is not null then $3::timestamptz end
                          where workspace_id = $1 and coalesce(title = $2, true)";
            sqlx::query(update).bind(actor.workspace).bind(title).bind(at).execute(&it.pool).await.unwrap();
        }
    }
}

impl Batch {
    fn card(&self, place: usize) -> Note {
        let next = |list: &[String]| list.get(place % list.len().max(1)).filter(|value| !value.is_empty()).cloned();
        Note {
            title: next(&self.titles).unwrap(),
            column: next(&self.columns),
            tags: next(&self.tags).into_iter().collect(),
            properties: self
                .properties
                .iter()
                .filter_map(|(name, values)| Some((name.clone(), next(values)?)))
                .collect(),
            ..Note::default()
        }
    }
}
