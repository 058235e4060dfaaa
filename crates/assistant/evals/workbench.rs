//! WorkBench's project board (Styles et al., 2024), read from the samples: 300 cards, and requests with the updates that
//! each should cause.

use std::collections::HashMap;

use domain::{ColumnRole, ImportChoices, Tz};
use formats::import::Source;
use store::{Actor, Store};

use crate::case::{Case, Change, Kind, sample};

pub const NAME: &str = "workbench";

pub fn cases() -> Vec<Case> {
    let Some(path) = sample("workbench/requests.csv") else { return Vec::new() };
    let case = |(ask, calls): (String, String)| {
        let changes: Vec<_> = calls.split("project_management.").skip(1).map(change).collect();
        let kind = if changes.iter().any(|change| change.of.is_none()) { Kind::NewCards } else { Kind::Bulk };
        Case {
            kind,
            workspace: NAME.to_owned(),
            ask,
            now: "2023-11-30T12:00:00Z".parse().ok(),
            changes,
            ..Case::default()
        }
    };
    csv::Reader::from_path(path).unwrap().deserialize().map(|row| case(row.unwrap())).collect()
}

/// Through the app's own importer, so the assignees are addresses and no members.
pub async fn seed(store: &Store, actor: &Actor) {
    let roles =
        [("task_name", ColumnRole::Title), ("list_name", ColumnRole::Status), ("task_id", ColumnRole::Verbatim)];
    let roles = roles.map(|(name, role)| (name.to_owned(), role)).into();
    let choices = &ImportChoices { roles, as_workspace_board: true, ..ImportChoices::default() };
    let source = Source::Path(sample("workbench/cards.csv").unwrap());
    store.import(actor, &formats::import::read(source, choices, Tz::UTC, None).unwrap(), choices, &drop).await.unwrap();
}

/// From a call such as `update_task.func(task_id="00000091", field="list_name", new_value="In Review")`.
fn change(call: &str) -> Change {
    let parts: Vec<_> = call.split('"').collect();
    let name = |before: &str| before.trim_end_matches('=').rsplit([' ', '(']).next().unwrap().to_owned();
    let given: HashMap<_, _> = parts.chunks_exact(2).map(|pair| (name(pair[0]), pair[1])).collect();
    let line = |field: &str, value: &str| match field {
        "task_name" => format!("title: {value}"),
        "list_name" => format!("column: {value}"),
        other => format!("{other}: {value}"),
    };
    match given.get("task_id") {
        Some(id) => Change {
            of: Some(format!("* task_id: {id}")),
            gains: vec![line(given["field"], given["new_value"])],
            loses: vec![line(given["field"], "")],
        },
        None => Change { gains: given.iter().map(|(field, value)| line(field, value)).collect(), ..Change::default() },
    }
}
