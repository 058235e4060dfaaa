//! The board: the workspace's, or a note's own.

mod card;
mod column;
mod composer;
mod drag;
mod selection;
mod state;

use domain::{BoardRef, Error, ViewContext, ViewMode};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
pub use state::move_cards;

use self::state::{BoardData, BoardState, load_board};
use crate::{
    address::Address,
    fault::Fault,
    loading::loaded,
    shell::PageHeader,
    ui::{FilterBar, Icon, Missing, board_name},
    view_context::{Screen, Source},
};

#[component]
pub fn BoardPage() -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get_str("id").map(str::parse).transpose().map(BoardRef::of));
    move || match id.get() {
        Ok(id) => untrack(|| board(id)),
        Err(_) => view! { <Missing fault=Fault(Error::NotFound) /> }.into_any(),
    }
}

fn board(id: BoardRef) -> AnyView {
    let filters = Address::get().filters;
    let selected = ArcRwSignal::new(Vec::new());
    let selection = RwSignal::from(selected.clone());
    Screen::register(Source::Board, move || ViewContext {
        mode: Some(ViewMode::Board),
        board: Some(id),
        filters: filters.get(),
        selected: selected.get(),
        ..Default::default()
    });
    loaded(
        move || filters.get(),
        move |filters| load_board(id, filters),
        move |data| view! { <Board state=BoardState::new(data, selection) /> }.into_any(),
    )
}

#[component]
fn Board(state: BoardState) -> impl IntoView {
    let address = Address::get();
    let read = move |part: fn(&BoardData) -> String| Memo::new(move |_| state.data.with(part));
    let owner = state.data.read_untracked().board.link.id.note();
    let hidden = Memo::new(move |_| state.data.read().board.columns.iter().map(|column| column.hidden).sum::<usize>());
    let dragging = drag::Dragging::new(state);
    let columns = move || state.data.read().board.columns.iter().map(|column| column.id).collect::<Vec<_>>();
    view! {
        <PageHeader title=read(|data| board_name(&data.board.link))>
            {move || (hidden.get() > 0).then(|| view! { <small>{text!(receipt.hidden, count = hidden.get())}</small> })}
            {owner.map(|id| view! {
                <a class="button" href=move || address.with_note(Some(id))>{Icon::Note.draw()} {text!(board.about)}</a>
            })}
        </PageHeader>
        <FilterBar tags=Memo::new(move |_| state.data.read().tags.clone()) />
        <div
            class="board"
            on:pointerdown=move |event| dragging.press(&event)
            on:touchmove=move |event| dragging.hold_still(&event)
            on:contextmenu=move |event| dragging.hold_still(&event)
        >
            <For each=columns key=|id| *id children=move |id| view! { <column::ColumnView state dragging id /> } />
            <column::NewColumn state />
        </div>
        <selection::SelectionBar state />
    }
}
