//! Finds notes by title, to complete a link or a mention, or to choose one.

use domain::{
    NoteSummary,
    replica::{NoteRow, Workspace},
};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};

use super::app_state::AppState;

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{browser, error::AppError},
    sync::replica::Rows,
    ui::{Icon, Item},
};

const MOST: usize = 20;

/// By title, for completing a link or a mention. Offline they are those that the device has.
pub async fn suggestions(rows: Rows, words: String) -> Vec<NoteSummary> {
    let (wanted, found) = (browser::fold(&words), suggest_notes(words).await);
    let fits =
        |_: &Workspace, row: &NoteRow| wanted.split_whitespace().all(|word| browser::fold(&row.title).contains(word));
    found.unwrap_or_else(|_| on_device(rows, &fits))
}

/// Opens a list to search. `items` gets the notes whose titles fit, and what has been typed.
pub fn pick_note(
    app: AppState,
    label: String,
    items: impl Fn(Vec<NoteSummary>, &str) -> Vec<Item> + Send + Sync + 'static,
) {
    let (asked, found) = (ArcStoredValue::new(None), ArcRwSignal::new(Vec::new()));
    app.overlay.search(label, move |typed| {
        let words = typed.to_owned();
        if asked.write_value().replace(words.clone()).as_ref() != Some(&words) {
            let (asked, found) = (asked.clone(), found.clone());
            spawn_local(async move {
                let notes = suggestions(app.rows, words.clone()).await;
                if asked.get_value() == Some(words) {
                    found.set(notes);
                }
            });
        }
        // Until the answer comes, Enter must not choose what fitted the words before.
        let (mut notes, wanted) = (found.get(), browser::fold(typed));
        notes.retain(|note| wanted.split_whitespace().all(|word| browser::fold(&note.title).contains(word)));
        items(notes, typed)
    });
}

/// A note in such a list, with where it is.
pub fn note_item(note: &NoteSummary, run: impl Fn() + Send + Sync + 'static) -> Item {
    let place = note.card.as_ref().map(|card| &card.column_name).or(note.parent.as_ref().map(|parent| &parent.title));
    Item::new(&note.title, run).icon(Icon::Note).hint(place.cloned().unwrap_or_default())
}

/// The latest notes with a title that the device has and that fit.
pub fn on_device(rows: Rows, fits: &dyn Fn(&Workspace, &NoteRow) -> bool) -> Vec<NoteSummary> {
    let Some(shown) = rows.shown.try_read_untracked() else { return Vec::new() };
    let found = shown.latest().into_iter().filter(|row| !row.title.is_empty() && fits(&shown, row));
    found.take(MOST).map(|row| shown.summary(row)).collect()
}

#[server(input = Json)]
async fn suggest_notes(words: String) -> Result<Vec<NoteSummary>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.suggest_notes(&actor, &words, MOST as i64).await?)
}
