mod backup;
mod export;
mod import;
mod people;
mod relocate;
mod samples;
mod seeded;
mod whole;

use std::{collections::HashMap, path::Path};

use domain::{ImportChoices, ImportReport, Result, Tz};
use formats::import::Source;
use serde_json::{Value, json};
use store::{Actor, Extent, Store};

async fn import_path(store: &Store, actor: &Actor, path: &Path, choices: &ImportChoices) -> Result<ImportReport> {
    store
        .import(actor, &formats::import::read(Source::Path(path.into()), choices, Tz::UTC, None)?, choices, &drop)
        .await
}

async fn import_text(
    store: &Store,
    actor: &Actor,
    name: &str,
    text: &str,
    choices: &ImportChoices,
) -> Result<ImportReport> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    import_path(store, actor, &folder.path().join(name), choices).await
}

/// All that a workspace shows, with numbers for its ids.
async fn contents(store: &Store, actor: &Actor) -> Value {
    let mut snapshot = store.snapshot(actor).await.unwrap();
    let ids: Vec<_> = snapshot.outlines(Extent::Workspace).await.unwrap().iter().map(|note| note.id).collect();
    let mut numbers: HashMap<_, _> =
        ids.iter().zip(0..).map(|(id, number)| (id.to_string(), format!("note{number}"))).collect();
    let mut notes = Vec::new();
    for exported in snapshot.notes(&ids).await.unwrap() {
        let (mut files, mut links, summary) = (Vec::new(), Vec::new(), exported.note.summary);
        for file in &exported.files {
            numbers.insert(file.id.to_string(), "file".to_owned());
            files.push((
                file.name.clone(),
                file.image_type.clone(),
                store.file(actor, file.id).await.unwrap().1.whole().await.unwrap(),
            ));
        }
        files.sort();
        for range in domain::body::links(&exported.note.body) {
            links.push(store.link_target(actor, summary.id, &exported.note.body[range]).await.unwrap());
        }
        let comments: Vec<_> = exported.comments.iter().map(|comment| (&comment.text, comment.created_at)).collect();
        numbers.extend(summary.card.iter().map(|card| (card.column.to_string(), "column".to_owned())));
        notes.push(json!({ "summary": summary, "body": exported.note.body, "files": files, "links": links, "comments": comments }));
    }
    let properties: Vec<_> = store
        .properties(actor)
        .await
        .unwrap()
        .into_iter()
        .map(|it| (it.name, it.kind, it.options, it.colors))
        .collect();
    let views = Vec::from_iter(store.views(actor).await.unwrap().into_iter().map(|it| (it.name, it.board, it.query)));
    let mut boards = snapshot.boards(&ids, true).await.unwrap();
    boards.sort_by_key(|board| board.owner.map(|owner| ids.iter().position(|id| *id == owner)));
    let all = json!({ "notes": notes, "boards": boards, "properties": properties, "views": views, "tags": store.tags(actor).await.unwrap() });
    serde_json::from_str(&numbers.iter().fold(all.to_string(), |all, (id, number)| all.replace(id, number))).unwrap()
}
