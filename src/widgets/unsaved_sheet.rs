//! The edits that were refused, each with its reason and its words, and those that are waiting.

use domain::{Creation, Edit, Error, NoteId, PropertyValue, TextSave};
use leptos::prelude::*;

use super::{
    app_state::AppState,
    new_note::{open_new, titled},
};
use crate::{
    platform::{
        error::AppError,
        names::{note_title, value_text},
        session,
    },
    sync::outbox::Entry,
};

/// Of a refused text, in characters. Keeping it as a note keeps all of it.
const SHOWN: usize = 2_000;

pub fn open(app: AppState) {
    app.overlay.sheet(text!(sync.title), move || view! { <div class="unsaved">{move || lists(app)}</div> }.into_any());
}

fn lists(app: AppState) -> AnyView {
    let (entries, drafts) = (app.rows.outbox.entries.get(), app.drafts.unsaved.get());
    let mut refused: Vec<_> = entries.iter().filter_map(|entry| Some(refusal(app, entry, entry.refusal()?))).collect();
    refused.extend(drafts.iter().filter(|(_, has_trouble)| *has_trouble).map(|(id, _)| troubled_draft(app, *id)));
    let waiting = entries.iter().filter(|entry| entry.is_waiting());
    let waiting: Vec<_> = waiting.map(|entry| view! { <li>{entry.label.clone()}</li> }.into_any()).collect();
    let hint = match () {
        () if app.live.signed_out.get() => Some(text!(error.signed_out)),
        () if app.live.offline.get() || app.live.stalled.get() => Some(text!(sync.offline_hint)),
        () => (refused.is_empty() && waiting.is_empty()).then(|| text!(sync.none)),
    };
    let section = |heading: String, items: Vec<AnyView>| {
        (!items.is_empty()).then(|| {
            view! {
                <h3>{heading.clone()}</h3>
                <ul aria-label=heading>{items}</ul>
            }
        })
    };
    let hint = hint.map(|hint| view! { <p>{hint}</p> });
    (hint, section(text!(sync.refused_heading), refused), section(text!(sync.waiting_heading), waiting)).into_any()
}

fn refusal(app: AppState, entry: &Entry, error: &AppError) -> AnyView {
    let (outbox, key, words) = (app.rows.outbox, entry.key, words_of(&entry.edit, &entry.label));
    let reason = match error.0 {
        _ if app.rows.personal.read().workspaces.iter().all(|own| own.id != entry.workspace) => {
            text!(sync.workspace_gone)
        }
        Error::NotFound => text!(sync.target_gone),
        _ => error.message(),
    };
    let retry = (!matches!(error.0, Error::NotFound | Error::Conflict)).then(|| {
        view! {
            <button class="button" on:click=move |_| outbox.retry(key)>
                {text!(import.retry)}
            </button>
        }
    });
    let shown =
        words.as_ref().map(|(_, body)| body.chars().take(SHOWN).collect::<String>()).filter(|text| !text.is_empty());
    let keep = words.filter(|_| session::may_write()).map(|(title, body)| {
        let keep = move |_| {
            open_new(app, Creation { body: body.clone(), ..titled(title.clone()) });
            outbox.dismiss(key);
        };
        view! {
            <button class="button" on:click=keep>
                {text!(sync.as_note)}
            </button>
        }
    });
    view! {
        <li>
            <b>{entry.label.clone()}</b>
            <p class="reason">{reason}</p>
            {shown.map(|text| view! { <pre tabindex="0">{text}</pre> })}
            <div class="controls">
                {keep} {retry} <button class="button quiet" on:click=move |_| outbox.dismiss(key)>
                    {text!(sync.discard)}
                </button>
            </div>
        </li>
    }
    .into_any()
}

fn troubled_draft(app: AppState, id: NoteId) -> AnyView {
    let title = app.rows.shown.read_untracked().notes.get(&id).map(|row| row.title.clone()).unwrap_or_default();
    let open = move |_| {
        app.overlay.close();
        app.url_state.open_note(Some(id));
    };
    view! {
        <li>
            <b>{text!(sync.text, name = note_title(&title))}</b>
            <p class="reason">{text!(sync.see_note)}</p>
            <div class="controls">
                <button class="button" on:click=open>
                    {text!(common.open)}
                </button>
            </div>
        </li>
    }
    .into_any()
}

/// What the person typed for an edit, as a title and a body.
fn words_of(edit: &Edit, label: &str) -> Option<(String, String)> {
    Some(match edit {
        Edit::Create(Creation { title, body, .. }) | Edit::SaveText(TextSave { title, body, .. }) => {
            (title.clone(), body.clone())
        }
        Edit::Batch(edits) => {
            let lines = edits
                .iter()
                .filter_map(|edit| words_of(edit, label))
                .map(|(title, body)| if title == label { body } else { title });
            (label.to_owned(), Some(lines.collect::<Vec<_>>().join("\n")).filter(|all| !all.is_empty())?)
        }
        Edit::AddComment(_, _, text) | Edit::Reword(_, text) | Edit::Rename(_, text) => {
            (label.to_owned(), text.clone())
        }
        Edit::SetValue(
            _,
            _,
            Some(
                value @ (PropertyValue::Text(_)
                | PropertyValue::Number(_)
                | PropertyValue::Date(_)
                | PropertyValue::At(_)),
            ),
        ) => (label.to_owned(), value_text(value)),
        _ => return None,
    })
}
