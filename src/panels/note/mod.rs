//! The open note, in a panel over the list or the board, or as a page of its own.

mod comments;
mod details;
mod editor_bridge;
mod frame;
mod history;
mod related;
mod save_state;
mod text_fields;
mod toolbar;
mod value_input;
mod values;

use domain::{NoteId, NoteSummary, ViewContext};
use leptos::prelude::*;

use self::text_fields::Writer;
use crate::{
    platform::{
        session,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::{
        drafts::{NoteData, NoteDraft, load_note},
        edits::Edit,
    },
    widgets::{app_state::AppState, loading::loaded_from, trash_actions::TrashActions},
};

#[component]
pub fn NotePanel() -> impl IntoView {
    let url_state = UrlState::get();
    view! { <For each=move || url_state.note.get() key=|id| *id children=panel /> }
}

/// Built anew for each note, so that nothing typed for one can reach another.
fn panel(id: NoteId) -> AnyView {
    let app = AppState::get();
    Screen::register(Source::Panel, move || ViewContext { note: Some(id), ..Default::default() });
    let just_created =
        app.drafts.just_created.write_value().take().filter(|summary| summary.id == id).map(|summary| NoteData {
            summary,
            version: 1,
            body: Some(String::new()),
            properties: app.catalog.read_untracked().properties.clone(),
            attachments: Vec::new(),
            backlinks: Vec::new(),
            missing_links: Vec::new(),
            elsewhere: Vec::new(),
            comments: Vec::new(),
        });
    if just_created.as_ref().is_some_and(|new| new.summary.title.is_empty()) {
        on_cleanup(move || request_animation_frame(move || app.drafts.discard_if_blank(id)));
    }
    let open: StoredValue<Option<NoteDraft>> = StoredValue::new(None);
    let load = move |()| load_note(id, open.try_get_value().flatten().map_or(0, |draft| draft.wants_text_after()));
    let content = move |data: RwSignal<NoteData>| {
        let draft = app.drafts.open(id, data.read().text());
        open.set_value(draft.clone());
        draft.map(|draft| view! { <Content id data draft /> }).into_any()
    };
    view! { <frame::Frame id>{loaded_from(just_created, || (), load, content)}</frame::Frame> }.into_any()
}

#[component]
fn Content(id: NoteId, data: RwSignal<NoteData>, draft: NoteDraft) -> impl IntoView {
    let app = AppState::get();
    app.edits.show_in(data, |data, edit, catalog| {
        edit.preview_note(&mut data.summary, catalog);
        edit.preview_properties(&mut data.properties);
        data.attachments.retain(|file| !matches!(edit, Edit::RemoveFile(_, removed) if *removed == file.id));
        data.comments.retain(|(comment, _)| !matches!(edit, Edit::DeleteComment(id) if *id == comment.id));
    });
    let (text, status) = (RwSignal::from(draft.text.clone()), RwSignal::from(draft.status.clone()));
    let title = Memo::new(move |_| text.read().title.clone());
    let note = Memo::new(move |_| NoteSummary { title: title.get(), ..data.read().summary.clone() });
    let trashed = Memo::new(move |_| note.read().trashed);
    app.drafts.showing.set_value(Some(note));

    let draft = StoredValue::new(draft);
    Effect::new(move || {
        status.track();
        let data = data.read();
        draft.read_value().catch_up(data.version, || data.text());
    });
    let read_only = Memo::new(move |_| trashed.get() || !session::may_write());
    let writer = Writer::new(draft, read_only);
    let attach = move |event: leptos::ev::DragEvent| writer.take_drop(&event);
    view! {
        <toolbar::Toolbar note status writer />
        <div class="panel-body" on:drop=attach>
            <Show when=move || trashed.get()>
                <p class="notice">{text!(trash.holds_note)} <TrashActions id /></p>
            </Show>
            <save_state::SaveProblem draft status />
            <text_fields::Title writer title />
            <details::Details data note />
            <text_fields::Body writer missing=Memo::new(move |_| data.read().missing_links.clone()) />
            <comments::Comments id data read_only />
            <related::Related id data read_only />
        </div>
    }
}
