//! The note list, and the trash, which is the same list looking elsewhere.

mod create;
mod trash;

pub use create::Creation;
use domain::{BoardRef, NotePage, NoteSummary, Tag, ViewContext, ViewFilters, ViewMode};
use futures::FutureExt;
use leptos::{ev::MouseEvent, prelude::*, server_fn::codec::Json, task::spawn_local};
pub use trash::{Trash, TrashActions};

use crate::{
    address::Address,
    fault::Fault,
    live::Live,
    loading::loaded,
    shell::PageHeader,
    side_panel::Drafts,
    ui::{Empty, FilterBar, Icon, NoMatches, NoteFace, Today, board_name, note_title},
    view_context::{Screen, Source},
};

const PAGE: usize = 100;
const MOST_SHOWN: usize = 2_000;

#[component]
pub fn NotesPage() -> impl IntoView {
    view! { <PageHeader title=text!(nav.notes)><NewNoteButton /></PageHeader> {listing(false)} }
}

#[component]
pub fn TrashPage() -> impl IntoView {
    view! { <PageHeader title=text!(nav.trash) /> {listing(true)} }
}

fn listing(trash: bool) -> AnyView {
    let filters = Address::get().filters;
    Screen::register(Source::List, move || ViewContext {
        mode: Some(ViewMode::List),
        trash,
        filters: filters.get(),
        ..Default::default()
    });
    let limit = RwSignal::new(PAGE);
    loaded(
        move || (filters.get(), limit.get()),
        move |(filters, limit)| list_notes(filters, trash, limit),
        move |data| view! { <List data trash limit /> }.into_any(),
    )
}

#[component]
fn List(data: RwSignal<(NotePage, Vec<Tag>)>, trash: bool, limit: RwSignal<usize>) -> impl IntoView {
    let filters = Address::get().filters;
    let counts = Memo::new(move |_| data.with(|(page, _)| (page.notes.len(), page.total)));
    let footer = move || match counts.get() {
        (0, _) if !filters.read().is_empty() => view! { <NoMatches /> }.into_any(),
        (0, _) if trash => {
            view! { <Empty icon=Icon::Trash title=text!(trash.empty)><p>{text!(trash.empty_hint)}</p></Empty> }
                .into_any()
        }
        (0, _) => {
            view! { <Empty icon=Icon::Note title=text!(note.none)><p>{text!(note.none_hint)}</p></Empty> }.into_any()
        }
        (shown, count) if shown < count.min(MOST_SHOWN) => {
            let more = move |_| limit.update(|limit| *limit += PAGE);
            view! { <p class="list-end">{text!(note.shown, shown, total = count)} <button class="button" on:click=more>{text!(note.more)}</button></p> }.into_any()
        }
        (shown, count) if shown < count => {
            view! { <p class="list-end">{text!(note.narrow, hidden = count - shown)}</p> }.into_any()
        }
        (_, count) => view! { <p class="list-end">{text!(note.total, count)}</p> }.into_any(),
    };
    view! {
        <FilterBar tags=Memo::new(move |_| data.read().1.clone()) />
        <div class="page">
            <ul class="note-list" aria-label=if trash { text!(nav.trash) } else { text!(nav.notes) }>
                <For
                    each=move || data.read().0.notes.clone()
                    key=|note| (note.id, note.updated_at, note.has_board, note.card.as_ref().map(|card| card.column_name.clone()))
                    children=row
                />
            </ul>
            {footer}
        </div>
    }
}

fn row(note: NoteSummary) -> impl IntoView {
    let (address, today) = (Address::get(), Today::get());
    let NoteSummary { id, updated_at, trashed, .. } = note;
    let column = note.card.as_ref().map(|card| {
        let board = (card.board.id != BoardRef::Workspace)
            .then(|| view! { <span class="on-board">{board_name(&card.board)}</span> });
        view! { {board} <span class="status" class:finished=card.finished>{card.column_name.clone()}</span> }
    });
    view! {
        <li class:open=move || address.note.get() == Some(id)>
            <a href=move || address.with_note(Some(id))>
                <strong>{note_title(&note.title)}</strong>
                <span class="note-meta">{column} <time>{move || today.label_instant(updated_at)}</time></span>
                <NoteFace note />
            </a>
            {trashed.then(|| view! { <TrashActions id /> })}
        </li>
    }
}

#[component]
fn NewNoteButton() -> impl IntoView {
    let (address, live, drafts) = (Address::get(), Live::get(), Drafts::get());
    let create = move |event: MouseEvent| {
        // The second click of a double-click.
        if event.detail() > 1 {
            return;
        }
        let creation = Creation::new(String::new(), address.filters.get().tags, None);
        drafts.newborn.set_value(Some(creation.summary()));
        address.open_note(Some(creation.id));
        spawn_local(creation.send(live).map(drop));
    };
    view! { <button class="button primary" on:click=create>{Icon::Plus.draw()} {text!(note.new)}</button> }
}

#[server(input = Json)]
async fn list_notes(filters: ViewFilters, trashed: bool, limit: usize) -> Result<(NotePage, Vec<Tag>), Fault> {
    use store::{NoteFilter, Page, Sort};
    let (store, actor) = crate::server::signed_in()?;
    let page = Page {
        sort: if trashed { Sort::LastTrashed } else { Sort::LastUpdated },
        offset: 0,
        limit: limit.min(MOST_SHOWN),
    };
    let notes = store.list_notes(&actor, &NoteFilter { trashed, ..(&filters).into() }, page).await?;
    let tags = store.tags(&actor).await?.into_iter().filter(|(_, notes)| trashed || *notes > 0);
    Ok((notes, tags.map(|(tag, _)| tag).collect()))
}
