//! The open note, in a panel over the list or the board.

mod details;
mod drafts;
mod editor;

use domain::{Board, Note, NoteId, Property, ViewContext};
pub use drafts::Drafts;
use leptos::{ev, prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::{
    address::Address,
    browser,
    fault::Fault,
    loading::loaded,
    notes::{Trash, TrashActions},
    shell::ChatOpener,
    ui::{Icon, IconButton},
    view_context::{Screen, Source},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PanelData {
    note: Note,
    /// Where the note could be a card.
    boards: Vec<Board>,
    properties: Vec<Property>,
    tag_names: Vec<String>,
}

#[component]
pub fn SidePanel() -> impl IntoView {
    let address = Address::get();
    move || address.note.get().map(|id| untrack(|| panel(id)))
}

/// Built anew for each note, so that nothing typed for one can reach another.
fn panel(id: NoteId) -> AnyView {
    let (address, trash, drafts) = (Address::get(), Trash::get(), Drafts::get());
    Screen::register(Source::Panel, move || ViewContext { note: Some(id), ..Default::default() });
    browser::listen(ev::keydown, move |event| {
        if browser::pressed(&event, "Escape") && !event.default_prevented() {
            event.prevent_default();
            address.open_note(None);
        }
    });
    let discard = move |_| {
        trash.put(vec![id]);
        address.open_note(None);
    };
    let content = move |data: RwSignal<PanelData>| {
        let trashed = Memo::new(move |_| data.read().note.summary.trashed);
        let draft = drafts.open(&data.read().note);
        view! {
            <div class="panel-tools">
                <editor::SaveState draft=draft.clone() />
                <ChatOpener />
                <Show when=move || !trashed.get()>
                    <IconButton icon=Icon::Trash label=text!(trash.put) on:click=discard />
                </Show>
            </div>
            <div class="panel-body">
                <Show when=move || trashed.get()>
                    <p class="notice">{text!(trash.holds_note)} <TrashActions id /></p>
                </Show>
                <editor::Editor draft data trashed>
                    <details::Details data trashed />
                </editor::Editor>
            </div>
        }
        .into_any()
    };
    view! {
        <section class="panel" aria-label=text!(note.panel)>
            <span class="panel-close">
                <IconButton icon=Icon::Close label=text!(common.close) on:click=move |_| address.open_note(None) />
            </span>
            {loaded(|| (), move |()| load_note(id), content)}
        </section>
    }
    .into_any()
}

#[server(input = Json)]
async fn load_note(id: NoteId) -> Result<PanelData, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let note = store.note(&actor, id).await?;
    let boards = store.boards(&actor).await?.into_iter().filter(|board| board.link.id.note() != Some(id)).collect();
    let tag_names = store.tags(&actor).await?.into_iter().map(|(tag, _)| tag.name).collect();
    Ok(PanelData { note, boards, properties: store.properties(&actor).await?, tag_names })
}
