//! The board: the workspace's, or a note's own.

mod card;
mod card_list;
mod column;
mod column_menu;
mod composer;
mod drag;
mod drop_target;
mod keys;
mod selection;
mod state;

use std::sync::Arc;

use domain::{BoardLink, BoardRef, Condition, Error, Shared, ViewContext, ViewMode, replica::Query};
use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_params_map;

use self::{
    drag::Dragging,
    state::{BoardData, BoardState},
};
use crate::{
    platform::{
        error::AppError,
        names::board_name,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::replica::Rows,
    ui::{Each, Icon, IconButton, Missing},
    widgets::{
        app_state::AppState,
        export::ExportButton,
        filters::{FilterBar, SaveView, filter_day},
        loading::spinner,
        page_header::PageHeader,
        share_sheet::open_sharing,
        sorting::{board_sort_menu, key_name},
    },
};

#[component]
pub fn BoardPage() -> impl IntoView {
    let params = use_params_map();
    let id = Memo::new(move |_| params.read().get_str("id").map(str::parse).transpose().map(BoardRef::of));
    move || match id.get() {
        Ok(id) => untrack(|| board(id)),
        Err(_) => view! { <Missing error=AppError(Error::NotFound) /> }.into_any(),
    }
}

fn board(id: BoardRef) -> AnyView {
    let (UrlState { filters, view, .. }, day) = (UrlState::get(), filter_day());
    let selected = ArcRwSignal::new(Vec::new());
    let selection = RwSignal::from(selected.clone());
    Screen::register(Source::Board, move || ViewContext {
        mode: Some(ViewMode::Board),
        board: Some(id),
        filters: filters.get(),
        selected: selected.get(),
        ..Default::default()
    });
    let (rows, query) = (Rows::get(), Memo::new(move |_| Query::Board(id, filters.get())));
    let failure = rows.watch(query, day);
    // Under a new filter the last cards stay until the next are known.
    let latest = Memo::new(move |before: Option<&Option<Arc<BoardData>>>| {
        let is_stuck = failure.read().is_some() && rows.is_restored.get();
        BoardData::of(rows, id, &query.read(), &view.read().order, is_stuck).map(Arc::new).or_else(|| before?.clone())
    });
    // A link may be followed before the patch that brings its board.
    let is_catching_up =
        RwSignal::new(rows.is_restored.get_untracked() && rows.catalog.read_untracked().board(id).is_none());
    if is_catching_up.get_untracked() {
        spawn_local(async move {
            _ = rows.catch_up().await;
            is_catching_up.try_set(false);
        });
    }
    let is_ready = Memo::new(move |_| match rows.catalog.read().board(id) {
        Some(_) => Some(latest.read().is_some()),
        None => is_catching_up.get().then_some(false),
    });
    let draw = move || match (is_ready.get(), latest.get_untracked()) {
        (None, _) => view! { <Missing error=AppError(Error::NotFound) /> }.into_any(),
        (Some(true), Some(first)) => untrack(|| {
            let data = Memo::new_with_compare(move |_| latest.get().unwrap_or_else(|| first.clone()), |_, _| true);
            view! { <Board id state=BoardState::new(data, selection) /> }.into_any()
        }),
        _ => spinner(),
    };
    draw.into_any()
}

#[component]
fn Board(id: BoardRef, state: BoardState) -> impl IntoView {
    let (url_state, data) = (state.app.url_state, state.data);
    let hidden = Memo::new(move |_| data.read().board.columns.iter().map(|column| column.hidden).sum::<usize>());
    let is_bare = Memo::new(move |_| {
        data.read().board.cards().next().is_none() && hidden.get() == 0 && !url_state.filters.read().shows_archive()
    });
    let trail = Memo::new(move |_| data.read().trail.clone());
    let (app, what) = (state.app, Shared::Board(id));
    let share = move || lazily!(open_sharing(app: AppState, what: Shared));
    let archived = Memo::new(move |_| data.read().board.archived_total());
    let sort = move |event: leptos::ev::MouseEvent| {
        app.overlay.at(&event);
        lazily!(board_sort_menu(app: AppState));
    };
    let dragging = Dragging::new(state);
    keys::listen(state);
    let columns = move || data.read().board.columns.iter().map(|column| column.id).collect::<Vec<_>>();
    view! {
        <PageHeader
            title=Memo::new(move |_| board_name(&data.read().board.link))
            lead=(move || id.note().map(|_| breadcrumbs(trail.get()))).into_any()
        >
            {move || (hidden.get() > 0).then(|| view! { <small>{text!(receipt.hidden, count = hidden.get())}</small> })}
            {id
                .note()
                .map(|id| {
                    view! {
                        <a class="button shrinks" href=move || url_state.with_note(Some(id))>
                            {Icon::Note.draw()}
                            <span>{text!(board.about)}</span>
                        </a>
                    }
                })}
            <ExportButton board=Some(id) />
            <IconButton icon=Icon::Share label=text!(share.board) on:click=move |_| share() />
        </PageHeader>
        <FilterBar filtering=Memo::new(move |_| data.read().filtering.clone()) board=Some(id)>
            <SaveView board=Some(id) />
            {move || archive_link(url_state, archived)}
            <button
                class="button quiet"
                aria-haspopup="menu"
                aria-label=text!(list.sort)
                title=text!(list.sort)
                on:click=sort
            >
                {Icon::Sort.draw()}
                {move || url_state.view.with(|view| view.order.sorts_board().then(|| key_name(&view.order.by)))}
            </button>
        </FilterBar>
        <div
            class="board"
            class:selecting=move || !state.selected.read().is_empty()
            on:pointerdown=move |event| dragging.press(&event)
            on:touchmove=move |event| dragging.hold_still(&event)
            on:contextmenu=move |event| dragging.hold_still(&event)
        >
            <Each each=columns key=|id| *id children=move |id| view! { <column::ColumnView state dragging id /> } />
            <column::NewColumn state board=id />
        </div>
        <Show when=move || is_bare.get()>
            <p class="board-hint writes">{text!(board.empty_hint)}</p>
        </Show>
        <selection::SelectionBar state />
    }
}

fn archive_link(url_state: UrlState, count: Memo<usize>) -> Option<AnyView> {
    url_state.track_view();
    let count = count.get();
    (count > 0 && !url_state.filters.read().shows_archive()).then(|| {
        let href = url_state.with_view(|view| view.filters.conditions.push(Condition::Archived(true)));
        view! {
            <a class="button quiet shrinks" href=href>
                {Icon::Archive.draw()}
                <span>{text!(archive.count, count)}</span>
            </a>
        }
        .into_any()
    })
}

/// The way back from a note's board. A note that is on no board is reached from the list.
fn breadcrumbs(trail: Vec<BoardLink>) -> AnyView {
    let list = trail
        .first()
        .is_none_or(|first| first.id != BoardRef::Workspace)
        .then(|| ("/notes".to_owned(), text!(nav.notes)));
    let steps = list.into_iter().chain(trail.iter().map(|board| (board.id.path(), board_name(board))));
    let steps = steps.map(|(path, name)| {
        view! {
            <a href=path>
                <span>{name}</span>
                {Icon::Chevron.draw()}
            </a>
        }
    });
    view! {
        <nav class="breadcrumbs" aria-label=text!(board.trail)>
            {steps.collect_view()}
        </nav>
    }
    .into_any()
}
