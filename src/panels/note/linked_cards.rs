//! Makes cards of a note's checklist lines, and tells the editor how the cards that it links to stand.

use std::sync::Arc;

use domain::{
    BoardRef, Creation, Edit, NoteId, NoteSummary, PropertyValue, Slot, due_among, is_linkable, titles::without_marks,
};
use leptos::{prelude::*, server_fn::codec::Json, task::spawn_local};
use serde_json::{Value, json};

use super::host::{Host, to_js};
#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{error::AppError, names::board_name, toasts::Toast},
    ui::Today,
    widgets::{app_state::AppState, new_note::titled, quick_add, triage},
};

pub fn provide(host: &Host, app: AppState, note: NoteId) {
    host.ask("makeCards", move |given| to_js(&make(app, note, given.texts(0).collect())));
    host.tell("trashCards", move |given| {
        let ids = given.texts(0).filter_map(|id| id.parse().ok()).collect();
        app.edits.make(if given.flag(1) { Edit::Trash(ids) } else { Edit::Restore(ids) });
    });
    host.tell("toggleCard", move |given| {
        let card = given.text(0).parse().ok().and_then(|id| summary(app, id));
        triage::toggle_finished(app, card.as_slice());
    });
}

fn summary(app: AppState, id: NoteId) -> Option<NoteSummary> {
    app.rows.shown.with_untracked(|shown| Some(shown.summary(shown.notes.get(&id)?)))
}

/// On the note's own board, or else on the one that it is a card of, or else on the workspace's. They are one step of undo.
fn make(app: AppState, note: NoteId, lines: Vec<String>) -> Value {
    let Some(note) = summary(app, note) else {
        return json!([]);
    };
    let own = note.has_board.then_some(BoardRef::Note(note.id));
    let board = own.or(note.card.map(|card| card.board.id)).unwrap_or(BoardRef::Workspace);
    let catalog = app.catalog.get_untracked();
    let columns = catalog.board(board).map_or(&[][..], |board| &board.columns);
    let slot =
        columns.iter().find(|it| !it.finished).or(columns.first()).map(|it| Slot { column: it.id, before: None });
    let label = if is_linkable(&note.title) { format!("|{}", note.title) } else { String::new() };
    let body = text!(editor.made_from, link = format!("[[{}{label}]]", note.id));

    let (mut edits, mut made) = (Vec::new(), Vec::new());
    for line in lines {
        let (mut card, details) =
            quick_add::understood(app, Creation { slot, body: body.clone(), ..titled(line) }, None);
        // A title shows no links, so a line that has one is in the text too.
        if card.title.contains("[[") || card.title.contains("](") {
            (card.title, card.body) = (without_marks(&card.title), format!("{}\n\n{body}", card.title));
        }
        // The cards of its own board are hidden with it anyway.
        let hiding = (note.hidden.is_some() && own.is_none()).then(|| Edit::Hide(vec![card.id], true));
        made.push(json!({ "id": card.id, "title": card.title }));
        edits.extend([Edit::Create(card)].into_iter().chain(hiding).chain(details));
    }
    app.edits.make(Edit::Batch(edits));
    if let Some(link) = catalog.board(board).map(|board| &board.link) {
        app.toasts.show(Toast {
            text: text!(editor.made_cards, count = made.len(), name = board_name(link)),
            action: Some((text!(common.open), Arc::new(move || app.url_state.go(board.path())))),
            of_edit: true,
            ..Toast::default()
        });
    }
    HERE.with(|here| here.write().extend(made.iter().filter_map(|card| card["id"].as_str()?.parse::<NoteId>().ok())));
    made.into()
}

thread_local! {
    /// The cards that this tab has made, which show before the server knows of their links.
    static HERE: ArcRwSignal<Vec<NoteId>> = ArcRwSignal::default();
}

/// As the editor takes them.
pub fn watch(app: AppState, note: NoteId) -> Memo<Value> {
    let (linked, here) = (RwSignal::new(Vec::new()), HERE.with(Clone::clone));
    let version = Memo::new(move |_| {
        let shown = app.rows.shown.read();
        shown.texts.get(&note).filter(|text| text.body.contains("] [[")).map(|text| text.version)
    });
    Effect::new(move || {
        let Some(asked) = version.get() else { return };
        spawn_local(async move {
            if let Ok(ids) = linked_cards(note).await
                && version.try_get_untracked() == Some(Some(asked))
            {
                linked.set(ids);
            }
        });
    });
    let ids = Memo::new(move |_| [linked.get(), here.get()].concat());
    app.rows.hold(ids);
    let today = Today::get();
    Memo::new(move |_| {
        let shown = app.rows.shown.read();
        ids.read().iter().filter_map(|id| described(&shown.summary(shown.notes.get(id)?), today)).collect()
    })
}

fn described(note: &NoteSummary, today: Today) -> Option<Value> {
    let card = note.card.as_ref().filter(|_| !note.trashed)?;
    let people = note.properties.iter().filter(|it| matches!(it.value, PropertyValue::People(_)));
    let due = due_among(&note.properties).map(|due| today.label_value(due));
    let state: Vec<_> =
        [card.column_name.clone()].into_iter().chain(people.map(|it| it.value.to_string())).chain(due).collect();
    Some(json!({ "id": note.id, "title": note.title, "state": state.join(" · "), "finished": card.finished }))
}

#[server(input = Json)]
async fn linked_cards(note: NoteId) -> Result<Vec<NoteId>, AppError> {
    let (store, actor) = request::signed_in()?;
    Ok(store.linked_cards(&actor, note).await?)
}
