//! Notes as a list.

use std::collections::HashMap;

use domain::{Hit, Marked, NoteId, NoteSummary, SortKey};
use leptos::prelude::*;

use crate::{
    platform::names::note_title,
    ui::{Each, Icon, MenuButton, Today},
    widgets::{
        app_state::AppState,
        note_labels::{NoteFace, face_key, pin_mark, place_label},
        note_menu::note_menu,
        trash_actions::TrashActions,
    },
};

#[component]
pub fn Rows(notes: Memo<Vec<NoteSummary>>, hits: Memo<HashMap<NoteId, Hit>>, trash: bool) -> impl IntoView {
    let rows =
        move || notes.get().into_iter().map(|note| (hits.read().get(&note.id).cloned(), note)).collect::<Vec<_>>();
    view! {
        <ul class="note-list" aria-label=if trash { text!(nav.trash) } else { text!(nav.notes) }>
            <Each each=rows key=|(hit, note)| (hit.clone(), row_key(note)) children=row />
        </ul>
    }
}

fn row_key(note: &NoteSummary) -> impl Eq + std::hash::Hash + use<> {
    (
        face_key(note),
        note.updated_at,
        note.parent.clone(),
        note.card.as_ref().map(|card| (card.board.clone(), card.column_name.clone())),
    )
}

fn row((hit, note): (Option<Hit>, NoteSummary)) -> impl IntoView {
    let (app, today) = (AppState::get(), Today::get());
    let NoteSummary { id, created_at, updated_at, .. } = note;
    let when = move || {
        today.label_instant(if app.url_state.view.read().order.by == SortKey::Created {
            created_at
        } else {
            updated_at
        })
    };
    // A title may have been edited since it was found.
    let title = match hit.as_ref().filter(|hit| !note.title.is_empty() && hit.title.to_string() == note.title) {
        Some(hit) => marked(&hit.title),
        None => note_title(&note.title).into_any(),
    };
    let by_meaning = hit.as_ref().is_some_and(|hit| hit.by_meaning);
    // The note's own excerpt reads better than a snippet of its beginning.
    let is_telling = |Marked(runs): &Marked| runs.iter().any(|(text, is_marked)| *is_marked || text.starts_with('…'));
    let snippet = hit.map(|hit| hit.snippet).filter(is_telling);
    let badge = by_meaning.then(|| {
        view! {
            <span class="by-meaning" title=text!(search.by_meaning_hint)>
                {Icon::Near.draw()}
                <span>{text!(search.by_meaning)}</span>
            </span>
        }
    });
    let parent = note.parent.as_ref().map(|it| view! { <span class="on-board">{note_title(&it.title)}</span> });
    let face =
        NoteSummary { excerpt: if snippet.is_some() { String::new() } else { note.excerpt.clone() }, ..note.clone() };
    view! {
        <li data-note=id.to_string() class:open=move || app.url_state.note.get() == Some(id)>
            <a href=move || app.url_state.with_note(Some(id))>
                <strong>{pin_mark(note.pinned)} {title}</strong>
                <span class="note-meta">
                    {badge} {note.card.as_ref().map(place_label)} {parent} <time>{when}</time>
                </span>
                {snippet.map(|snippet| view! { <span class="excerpt">{marked(&snippet)}</span> })}
                <NoteFace note=face />
            </a>
            {if note.trashed { view! { <TrashActions id /> }.into_any() } else { row_menu(app, note) }}
        </li>
    }
}

fn marked(Marked(runs): &Marked) -> AnyView {
    let run = |(text, is_marked): (String, bool)| {
        if is_marked { view! { <mark>{text}</mark> }.into_any() } else { text.into_any() }
    };
    runs.iter().cloned().map(run).collect_view().into_any()
}

fn row_menu(app: AppState, note: NoteSummary) -> AnyView {
    let label = text!(common.options, name = note_title(&note.title));
    view! { <MenuButton label open=move || note_menu(app, &note, Vec::new()) /> }.into_any()
}
