//! The device's copy of the replica, from which boards and notes show at once and offline.
//!
//! It is a cache, in one record for each view and each note, and a record that this build cannot read is passed over.
//! Whatever comes from it is fetched again when it is opened.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use domain::{
    NoteId, View, limits,
    replica::{Answer, Catalog, Details, NoteRow, NoteText, Query, Reader, Replica},
};
use gloo_timers::future::TimeoutFuture;
use js_sys::Array;
use leptos::{ev, prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::{
    reads::{Personal, load_texts},
    replica::Rows,
};
use crate::platform::{browser, device, error::AppError, url_state::UrlState};

const SAVE_AFTER_MILLIS: u32 = 300;
/// The page gets the main thread back after this long.
const SLICE_MILLIS: f64 = 8.0;
const FETCH_AHEAD_AFTER_MILLIS: u32 = 1_000;
const FETCH_AHEAD_EVERY_MILLIS: u32 = 60_000;
/// The boards that are fetched ahead, and the most cards that such a board may have.
const BOARDS_AHEAD: usize = 20;
const CARDS_AHEAD: usize = 2_000;
const TEXTS_AHEAD: usize = 200;

#[derive(Serialize, Deserialize)]
enum Record {
    /// With the change that the replica had reached.
    Workspace(i64, Box<Catalog>, Box<Personal>),
    /// These two begin with a change that their rows are at least as new as.
    View(i64, Box<(Query, Answer)>, Vec<NoteRow>),
    Note(i64, Box<NoteRow>, NoteText, Option<Box<Details>>),
}

/// A digest of each record that the device has, by its name.
type Digests = HashMap<String, u64>;

/// For a page that the server did not draw. `None` if the device has nothing of the workspace.
#[cfg(feature = "hydrate")]
pub async fn seed() -> Option<super::reads::Seed> {
    use super::reads::Seed;
    device::records().await.filter(|json| json.starts_with(r#"{"Workspace""#)).find_map(|json| match read(&json)? {
        Record::Workspace(change, catalog, personal) => {
            Some(Seed { change, catalog: *catalog, personal: *personal, ..Seed::default() })
        }
        _ => None,
    })
}

/// Adds the device's copy to the replica, and keeps that copy current.
pub fn keep(rows: Rows, url_state: UrlState) {
    let (digests, is_due) = (StoredValue::new(None::<Digests>), StoredValue::new(false));
    let save_now = move || async move {
        // Taken out, so that two saves never overlap.
        let Some(mut known) = digests.try_update_value(Option::take).flatten() else { return };
        is_due.set_value(false);
        rows.confirmed.write_untracked().prune(url_state.note.get_untracked());
        save(rows, &mut known).await;
        digests.try_set_value(Some(known));
    };
    Effect::new(move || {
        (_, _) = (rows.confirmed.track(), rows.personal.track());
        is_due.set_value(true);
        rows.live.wake();
    });
    spawn_local(async move {
        digests.set_value(Some(restore(rows).await));
        rows.is_restored.set(true);
        spawn_local(keep_fetching_ahead(rows));
        loop {
            rows.live.until(&|| is_due.get_value()).await;
            TimeoutFuture::new(SAVE_AFTER_MILLIS).await;
            save_now().await;
        }
    });
    browser::listen(ev::visibilitychange, move |_| spawn_local(save_now()));
}

async fn restore(rows: Rows) -> Digests {
    let (mut records, mut slice) = (Vec::new(), browser::now());
    for json in device::records().await {
        records.extend(read(&json));
        pace(&mut slice).await;
    }
    let generation = rows.personal.read_untracked().generation;
    let mut known: Digests = records.iter().map(|record| (name_of(record), 0)).collect();
    let saved_at = records.iter().find_map(|record| match record {
        Record::Workspace(change, _, personal) if personal.generation == generation => Some(*change),
        _ => None,
    });
    // Otherwise the next save removes them.
    let Some(saved_at) = saved_at.filter(|saved_at| *saved_at <= rows.confirmed.read_untracked().change) else {
        return known;
    };
    let fresh: Vec<_> =
        listed(&rows.confirmed.read_untracked(), rows.reader).into_iter().map(|(name, ..)| name).collect();
    let is_behind = rows.update(|replica| {
        records.into_iter().for_each(|record| take(replica, record));
        let unchanged = listed(replica, rows.reader).into_iter().filter(|(name, ..)| !fresh.contains(name));
        known.extend(unchanged.map(|(name, digest, _)| (name, digest)));
        std::mem::replace(&mut replica.change, saved_at) > saved_at
    });
    if is_behind == Some(true) {
        spawn_local(async move { _ = rows.catch_up().await });
    }
    known
}

fn take(replica: &mut Replica, record: Record) {
    let mut take_row = |row: NoteRow, read_at| {
        if replica.workspace.notes.get(&row.id).is_none_or(|held| held.read_at < read_at) {
            replica.take_row(row, read_at);
        }
    };
    match record {
        Record::Workspace(..) => {}
        Record::View(read_at, view, rows) => {
            let (query, answer) = *view;
            rows.into_iter().for_each(|row| take_row(row, read_at));
            let has_more = |held: &Answer| !held.rests.is_empty() && answer.ids.len() > held.ids.len();
            if replica.answer(&query).is_none_or(has_more) {
                let remembered = replica.remember(&query);
                (remembered.answer, remembered.is_provisional) = (Some(Arc::new(answer)), true);
            }
        }
        Record::Note(read_at, row, text, details) => {
            let id = row.id;
            take_row(*row, read_at);
            if !replica.is_gone(id) {
                replica.take_text(id, text);
                _ = details.map(|details| replica.workspace.details.entry(id).or_insert(Arc::new(*details)));
            }
        }
    }
}

async fn save(rows: Rows, known: &mut Digests) {
    let (replica, personal) = (rows.confirmed.get_untracked(), rows.personal.get_untracked());
    let confirmed = std::mem::take(&mut *rows.outbox.confirmed.write_value());
    let (names, jsons, mut now, mut slice) = (Array::new(), Array::new(), Digests::new(), browser::now());
    let put = |name: &str, record: Option<Record>| {
        names.push(&name.into());
        jsons.push(&record.and_then(|record| serde_json::to_string(&record).ok()).unwrap_or_default().into());
    };
    for (name, digest, record) in listed(&replica, rows.reader) {
        if known.get(&name) != Some(&digest) {
            put(&name, Some(record()));
            pace(&mut slice).await;
        }
        now.insert(name, digest);
    }
    known.keys().filter(|name| !now.contains_key(*name)).for_each(|name| put(name, None));
    let (collapsed, favourites) = (replica.workspace.collapsed.clone(), replica.workspace.favourites.clone());
    let personal = Personal { collapsed, favourites, ..personal };
    let workspace =
        Record::Workspace(replica.change, Catalog::clone(&replica.workspace.catalog).into(), personal.into());
    put(&name_of(&workspace), Some(workspace));
    let keys: Array = confirmed.iter().map(|key| wasm_bindgen::JsValue::from_str(key.as_str())).collect();
    match device::save_records(names, jsons, keys).await {
        Ok(()) => *known = now,
        // The outbox needs the room more.
        Err(_) => confirmed.into_iter().for_each(|key| rows.outbox.dismiss(key)),
    }
}

type Listed<'a> = (String, u64, Box<dyn Fn() -> Record + 'a>);

/// Each view and note that is to be kept: its name, a digest that changes when it does, and how to make its record.
fn listed(replica: &Replica, reader: Reader) -> Vec<Listed<'_>> {
    let workspace = &replica.workspace;
    let read_at = |change| if change < replica.reset_at { change } else { replica.change };
    let digest = |numbers: &mut dyn Iterator<Item = i64>| {
        let mut hasher = DefaultHasher::new();
        numbers.for_each(|number| number.hash(&mut hasher));
        hasher.finish()
    };
    let mut all: Vec<Listed> = Vec::new();
    // A search is typed letter by letter, and offline the device searches for itself.
    for view in replica.queries.iter().filter(|view| view.query.filters().search.is_empty()) {
        let Some(answer) = view.answer.as_deref() else { continue };
        let (shown, total) = workspace.rows_of(&view.query, Some(answer), reader);
        let digest = digest(&mut shown.iter().map(|row| row.read_at).chain([answer.change]));
        let record = move || {
            let kept = Answer { ids: shown.iter().map(|row| row.id).collect(), total, ..answer.clone() };
            Record::View(
                read_at(answer.change),
                Box::new((view.query.clone(), kept)),
                shown.iter().copied().cloned().collect(),
            )
        };
        all.push((view_name(&view.query), digest, Box::new(record)));
    }
    for (id, text) in &workspace.texts {
        let (Some(row), details) = (workspace.notes.get(id), workspace.details.get(id)) else { continue };
        let digest = digest(&mut [row.read_at, text.version, details.map_or(0, |it| it.change)].into_iter());
        let record = move || {
            Record::Note(
                read_at(row.read_at),
                NoteRow::clone(row).into(),
                NoteText::clone(text),
                details.map(|it| Details::clone(it).into()),
            )
        };
        all.push((id.to_string(), digest, Box::new(record)));
    }
    all
}

fn name_of(record: &Record) -> String {
    match record {
        Record::Workspace(..) => "workspace".to_owned(),
        Record::View(_, view, _) => view_name(&view.0),
        Record::Note(_, row, ..) => row.id.to_string(),
    }
}

fn view_name(query: &Query) -> String {
    serde_json::to_string(query).unwrap_or_default()
}

fn read(json: &str) -> Option<Record> {
    serde_json::from_slice(json.as_bytes()).ok()
}

/// A hidden tab may be closing, and has no page to hold up.
async fn pace(slice: &mut f64) {
    if browser::now() - *slice > SLICE_MILLIS && !document().hidden() {
        TimeoutFuture::new(0).await;
        *slice = browser::now();
    }
}

async fn keep_fetching_ahead(rows: Rows) {
    let (live, mut too_long) = (rows.live, Vec::new());
    TimeoutFuture::new(FETCH_AHEAD_AFTER_MILLIS).await;
    loop {
        live.until(&|| !document().hidden() && !live.offline.get_untracked() && !live.signed_out.get_untracked()).await;
        match fetch_ahead(rows, &mut too_long).await {
            Ok(()) => TimeoutFuture::new(FETCH_AHEAD_EVERY_MILLIS).await,
            Err(_) => live.pause(5).await,
        }
    }
}

/// Fetches what a person is likely to want offline: the boards, the latest notes and their texts.
async fn fetch_ahead(rows: Rows, too_long: &mut Vec<NoteId>) -> Result<(), AppError> {
    let catalog = rows.confirmed.read_untracked().workspace.catalog.clone();
    let boards = catalog.boards.iter().filter(|board| board.pending_total() + board.finished_total() <= CARDS_AHEAD);
    let views = [Query::recent(), Query::of(None, &View::default(), 1)]
        .into_iter()
        .chain(boards.take(BOARDS_AHEAD).map(|board| Query::whole_board(board.link.id)));
    for query in views {
        let is_held = rows.confirmed.with_untracked(|replica| {
            let due = replica.remembered(&query).map_or(0, |view| view.due).max(replica.reset_at);
            replica.answer(&query).is_some_and(|answer| answer.change >= due)
        });
        if !is_held {
            rows.confirmed.write_untracked().remember(&query);
            rows.fetch(query).await?;
            rows.live.still_here().await;
        }
    }
    let wanted: Vec<_> = rows.confirmed.with_untracked(|Replica { workspace, .. }| {
        let held = workspace.texts.keys().filter_map(|id| workspace.notes.get(id)).map(|row| &**row);
        let notes =
            workspace.latest().into_iter().take(TEXTS_AHEAD).filter(|row| !workspace.texts.contains_key(&row.id));
        let outdated = held.filter(|row| workspace.texts[&row.id].version < row.version);
        notes.chain(outdated).map(|row| row.id).filter(|id| !too_long.contains(id)).take(limits::DEVICE_TEXTS).collect()
    });
    if !wanted.is_empty() {
        let texts = load_texts(wanted.clone()).await?;
        too_long.extend(wanted.into_iter().filter(|id| texts.iter().all(|(other, _)| other != id)));
        rows.update(|replica| texts.into_iter().for_each(|(id, text)| replica.take_text(id, text)));
    }
    Ok(())
}
