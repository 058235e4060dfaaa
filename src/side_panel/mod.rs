//! The open note, in a panel over the list or the board, or as a page of its own.

mod bridge;
mod comments;
mod details;
mod draft;
mod drafts;
mod frame;
mod history;
mod related;
mod save_state;
mod text;
mod tools;
mod values;
mod writing;

use domain::{Attachment, Comment, NoteId, NoteLink, NoteSummary, Property, ViewContext};
pub use drafts::Drafts;
use leptos::{prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use self::{draft::Draft, text::Text, writing::Writer};
use crate::{
    address::Address,
    app_state::AppState,
    edits::Edit,
    fault::Fault,
    loading::loaded_from,
    notes::TrashActions,
    view_context::{Screen, Source},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PanelData {
    summary: NoteSummary,
    version: i64,
    /// Left out when the browser has it already.
    body: Option<String>,
    properties: Vec<Property>,
    attachments: Vec<Attachment>,
    backlinks: Vec<NoteLink>,
    missing_links: Vec<String>,
    /// Backlinks from this person's other workspaces, each with that one's name.
    elsewhere: Vec<(NoteLink, String)>,
    /// Each with its HTML.
    comments: Vec<(Comment, String)>,
}

impl PanelData {
    fn text(&self) -> Option<Text> {
        Some(Text::saved(self.summary.title.clone(), self.body.clone()?, self.version))
    }
}

#[component]
pub fn SidePanel() -> impl IntoView {
    let address = Address::get();
    view! { <For each=move || address.note.get() key=|id| *id children=panel /> }
}

/// Built anew for each note, so that nothing typed for one can reach another.
fn panel(id: NoteId) -> AnyView {
    let app = AppState::get();
    Screen::register(Source::Panel, move || ViewContext { note: Some(id), ..Default::default() });
    let newborn = app.drafts.newborn.write_value().take().filter(|summary| summary.id == id).map(|summary| PanelData {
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
    if newborn.as_ref().is_some_and(|new| new.summary.title.is_empty()) {
        on_cleanup(move || request_animation_frame(move || app.drafts.discard_if_blank(id, app.edits)));
    }
    let open: StoredValue<Option<Draft>> = StoredValue::new(None);
    let load = move |()| load_note(id, open.try_get_value().flatten().map_or(0, |draft| draft.wants_text_after()));
    let content = move |data: RwSignal<PanelData>| {
        let draft = app.drafts.open(id, data.read().text());
        open.set_value(draft.clone());
        draft.map(|draft| view! { <Content id data draft /> }).into_any()
    };
    view! { <frame::Frame id>{loaded_from(newborn, || (), load, content)}</frame::Frame> }.into_any()
}

#[component]
fn Content(id: NoteId, data: RwSignal<PanelData>, draft: Draft) -> impl IntoView {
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
    let read_only = Memo::new(move |_| trashed.get() || !crate::here::may_write());
    let writer = Writer::new(draft, read_only);
    let attach = move |event: leptos::ev::DragEvent| writer.take_drop(&event);
    view! {
        <tools::Tools note status writer />
        <div class="panel-body" on:drop=attach>
            <Show when=move || trashed.get()><p class="notice">{text!(trash.holds_note)} <TrashActions id /></p></Show>
            <save_state::Trouble draft status />
            <writing::Title writer title />
            <details::Details data note />
            <writing::Body writer missing=Memo::new(move |_| data.read().missing_links.clone()) />
            <comments::Comments id data read_only />
            <related::Related id data read_only />
        </div>
    }
}

/// The body comes only if its version is later than `known`.
#[server(input = Json)]
async fn load_note(id: NoteId, known: i64) -> Result<PanelData, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let domain::Note { summary, body, version } = store.note(&actor, id).await?;
    let (properties, attachments, backlinks, missing_links) = futures::try_join!(
        store.properties(&actor),
        store.attachments(&actor, id),
        store.backlinks(&actor, &summary),
        store.missing_links(&actor, id),
    )?;
    let (elsewhere, comments) = futures::try_join!(store.backlinks_elsewhere(&actor, id), store.comments(&actor, id))?;
    let members = if comments.is_empty() { Vec::new() } else { store.members(&actor).await? };
    let html: Vec<_> =
        comments.iter().map(|comment| formats::markdown::comment_html(&comment.text, &members)).collect();
    Ok(PanelData {
        elsewhere,
        comments: comments.into_iter().zip(html).collect(),
        summary,
        version,
        body: (version > known).then_some(body),
        properties,
        attachments,
        backlinks,
        missing_links,
    })
}
