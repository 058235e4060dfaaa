//! The open note, in a panel over the list or the board, or as a page of its own.

mod comments;
mod details;
mod editor_bridge;
mod family;
mod frame;
mod history;
mod host;
mod linked_cards;
mod note_data;
mod related;
mod save_problem;
mod schedule;
mod sharing_bridge;
mod text_fields;
mod toolbar;
mod values;

use domain::{Error, NoteId, NoteSummary, ViewContext};
use leptos::prelude::*;

use self::{note_data::NoteData, text_fields::Writer};
use crate::{
    platform::{
        error::AppError,
        session,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::drafts::{DraftText, NoteDraft},
    ui::{Each, Missing},
    widgets::{
        app_state::AppState,
        loading::{not_here, spinner, with_code},
        save_state::SaveState,
        trash_actions::TrashActions,
    },
};

lazy! {
    pub static PANEL in everyday: fn(NoteId) -> AnyView = |id| view! { <frame::Frame id>{contents(id)}</frame::Frame> }.into_any();
}

#[derive(Clone, PartialEq)]
enum Stage {
    Loading,
    Ready,
    Failed(AppError),
}

#[component]
pub fn NotePanel() -> impl IntoView {
    let url_state = UrlState::get();
    view! { <Each each=move || url_state.note.get() key=|id| *id children=panel /> }
}

/// Built anew for each note, so that nothing typed for one can reach another.
fn panel(id: NoteId) -> AnyView {
    let app = AppState::get();
    Screen::register(Source::Panel, move || ViewContext { note: Some(id), ..Default::default() });
    if app.drafts.just_created.write_value().take() == Some(id) {
        on_cleanup(move || request_animation_frame(move || app.drafts.discard_if_blank(id)));
    }
    with_code(&PANEL, move |draw| draw(id))
}

fn contents(id: NoteId) -> AnyView {
    let AppState { rows, drafts, .. } = AppState::get();
    let open: StoredValue<Option<NoteDraft>> = StoredValue::new(None);
    let failure =
        rows.watch_note(id, move || open.try_get_value().flatten().map_or(0, |draft| draft.wants_text_after()));
    let stage = Memo::new(move |_| {
        let shown = rows.shown.read();
        match failure.get() {
            _ if shown.notes.contains_key(&id) && shown.texts.contains_key(&id) => Stage::Ready,
            _ if rows.confirmed.read().is_gone(id) => Stage::Failed(AppError(Error::NotFound)),
            Some(error) if rows.is_restored.get() => Stage::Failed(error),
            _ => Stage::Loading,
        }
    });
    let content = move || {
        let (first, saved) =
            rows.shown.with(|shown| Some((NoteData::of(shown, id)?, DraftText::from(&**shown.texts.get(&id)?))))?;
        let draft = drafts.open(id, saved);
        open.set_value(Some(draft.clone()));
        let data = Memo::new(move |before| {
            NoteData::of(&rows.shown.read(), id).unwrap_or_else(|| before.unwrap_or(&first).clone())
        });
        Some(view! { <Content id data draft /> })
    };
    let draw = move || match stage.get() {
        Stage::Loading => spinner(),
        Stage::Ready => untrack(content).into_any(),
        Stage::Failed(error) => view! {
            <div class="panel-tools">
                <SaveState />
            </div>
            {if error.0 == Error::Unavailable { not_here() } else { view! { <Missing error /> }.into_any() }}
        }
        .into_any(),
    };
    draw.into_any()
}

#[component]
fn Content(id: NoteId, data: Memo<NoteData>, draft: NoteDraft) -> impl IntoView {
    let app = AppState::get();
    let (text, status) = (RwSignal::from(draft.text.clone()), RwSignal::from(draft.status.clone()));
    let title = Memo::new(move |_| text.read().title.clone());
    let note = Memo::new(move |_| NoteSummary { title: title.get(), ..data.read().summary.clone() });
    let trashed = Memo::new(move |_| note.read().trashed);
    app.drafts.showing.set_value(Some(note));

    let draft = StoredValue::new(draft);
    Effect::new(move || {
        status.track();
        if let (Some(saved), Some(draft)) = (app.rows.shown.read().texts.get(&id), draft.try_read_value()) {
            draft.catch_up(saved.version, || Some(DraftText::from(&**saved)));
        }
    });
    let read_only = Memo::new(move |_| trashed.get() || !session::may_write());
    let writer = Writer::new(draft, read_only);
    let attach = move |event: leptos::ev::DragEvent| writer.take_drop(&event);
    view! {
        <toolbar::Toolbar note writer />
        <div class="panel-body" on:drop=attach>
            <Show when=move || trashed.get()>
                <p class="notice">{text!(trash.holds_note)} <TrashActions id /></p>
            </Show>
            <save_problem::SaveProblem draft status />
            <family::Trail id />
            <text_fields::Title writer title />
            <details::Details data note />
            <text_fields::Body writer missing=Memo::new(move |_| data.read().missing_links.clone()) />
            <family::Family id read_only />
            <comments::Comments id data read_only />
            <related::Related id data read_only />
        </div>
    }
}
