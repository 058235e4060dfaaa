//! The open note, in a panel over the list or the board.

mod details;
mod drafts;
mod editor;

use domain::{Board, BoardRef, Note, NoteId, Property, ViewContext};
pub use drafts::Drafts;
use leptos::{ev, html::Section, prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

use crate::{
    address::Address,
    browser,
    fault::Fault,
    loading::loaded_from,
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
    let section = NodeRef::<Section>::new();
    take_focus(section, id);
    let content = move |data: RwSignal<PanelData>| {
        let trashed = Memo::new(move |_| data.read().note.summary.trashed);
        let draft = drafts.open(&data.read().note);
        let discard = move |_| {
            trash.put(vec![id]);
            // The note's own board goes with it.
            match address.path.get() == BoardRef::Note(id).path() {
                true => address.go(data
                    .read()
                    .note
                    .summary
                    .card
                    .as_ref()
                    .map_or(BoardRef::Workspace, |card| card.board.id)
                    .path()),
                false => address.open_note(None),
            }
        };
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
    let newborn = drafts.newborn.write_value().take().filter(|summary| summary.id == id).map(|summary| PanelData {
        note: Note { summary, body: String::new(), version: 1 },
        boards: Vec::new(),
        properties: Vec::new(),
        tag_names: Vec::new(),
    });
    view! {
        <section class="panel" tabindex="-1" node_ref=section aria-label=text!(note.panel)>
            <span class="panel-close">
                <IconButton icon=Icon::Close label=text!(common.close) on:click=move |_| address.open_note(None) />
            </span>
            {loaded_from(newborn, || (), move |()| load_note(id), content)}
        </section>
    }
    .into_any()
}

/// The keyboard follows the panel in, and goes back to the note's card or row when it closes.
fn take_focus(section: NodeRef<Section>, id: NoteId) {
    Effect::new(move || {
        let Some(section) = section.get() else { return };
        if !section.matches(":focus-within").unwrap_or_default() {
            _ = section.focus();
        }
        on_cleanup(move || {
            request_animation_frame(move || {
                if document().active_element().is_none_or(|element| element.tag_name() == "BODY") {
                    browser::focus(&format!("main a[href$='note={id}']"));
                }
            });
        });
    });
}

#[server(input = Json)]
async fn load_note(id: NoteId) -> Result<PanelData, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let note = store.note(&actor, id).await?;
    let boards = store.boards(&actor).await?.into_iter().filter(|board| board.link.id.note() != Some(id)).collect();
    let tag_names = store.tags(&actor).await?.into_iter().map(|(tag, _)| tag.name).collect();
    Ok(PanelData { note, boards, properties: store.properties(&actor).await?, tag_names })
}
