//! The board: the workspace's, or a note's own.

mod card;
mod card_list;
mod column;
mod column_menu;
mod composer;
mod drag;
mod drop_target;
mod header;
mod keys;
mod lanes;
mod state;

use std::sync::Arc;

use domain::{BoardRef, Error, Field, ViewContext, ViewMode, replica::Query};
use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_params_map;

use self::{
    drag::Dragging,
    header::{header, tools},
    state::{BoardData, BoardState},
};
use crate::{
    platform::{
        error::AppError,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::replica::Rows,
    ui::{Each, Missing},
    widgets::{
        app_state::AppState,
        calendar::calendar,
        display::provide_fields,
        filters::{FilterBar, filter_day},
        loading::{spinner, with_code},
        selection_bar::{Selection, SelectionBar},
        table::table,
    },
};

/// The layouts that a board has besides its plain columns.
#[derive(Clone, Copy)]
pub struct Layouts {
    table: fn(BoardRef, Selection) -> AnyView,
    calendar: fn(BoardRef, RwSignal<Option<String>>) -> AnyView,
    lanes: fn(BoardState, Dragging) -> AnyView,
}

lazy! {
    pub static LAYOUTS in everyday: Layouts = Layouts {
        table: |id, selection| (header(id, Signal::stored(0)), table(Some(id), selection, move || tools(id))).into_any(),
        calendar: |id, period| {
            let tools = |id: Option<BoardRef>| id.map(tools).into_any();
            (header(id, Signal::stored(0)), calendar(Some(id), period, tools)).into_any()
        },
        lanes: lanes::lanes,
    };
}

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
    let (view, rows) = (UrlState::get().view, Rows::get());
    let selected = ArcRwSignal::new(Vec::new());
    let selection = RwSignal::from(selected.clone());
    let days = ArcRwSignal::new(None);
    let period = RwSignal::from(days.clone());
    Screen::register(Source::Board, move || {
        let view = view.read();
        ViewContext {
            mode: Some(ViewMode::Board),
            board: Some(id),
            filters: view.filters.clone(),
            table: view.table,
            group: view.group.as_ref().map(Field::parameter),
            calendar: view.calendar.and_then(|_| days.get()),
            selected: selected.get(),
            ..Default::default()
        }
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
    let layout =
        Memo::new(move |_| rows.catalog.read().board(id).map(|_| view.with(|it| (it.table, it.calendar.is_some()))));
    let draw = move || match layout.get() {
        None if is_catching_up.get() => spinner(),
        None => view! { <Missing error=AppError(Error::NotFound) /> }.into_any(),
        Some((true, _)) => untrack(|| with_code(&LAYOUTS, move |layouts| (layouts.table)(id, selection))),
        Some((_, true)) => untrack(|| with_code(&LAYOUTS, move |layouts| (layouts.calendar)(id, period))),
        Some(_) => untrack(|| columns(id, selection)),
    };
    draw.into_any()
}

fn columns(id: BoardRef, selection: Selection) -> AnyView {
    let (UrlState { filters, view, .. }, day) = (UrlState::get(), filter_day());
    let (rows, query) = (Rows::get(), Memo::new(move |_| Query::Board(id, filters.get())));
    let failure = rows.watch(query, day);
    // Under a new filter the last cards stay until the next are known.
    let latest = Memo::new(move |before: Option<&Option<Arc<BoardData>>>| {
        let is_stuck = failure.read().is_some() && rows.is_restored.get();
        BoardData::of(rows, id, &query.read(), &view.read().order, is_stuck).map(Arc::new).or_else(|| before?.clone())
    });
    let is_ready = Memo::new(move |_| latest.read().is_some());
    let draw = move || match (is_ready.get(), latest.get_untracked()) {
        (true, Some(first)) => untrack(|| {
            let data = Memo::new_with_compare(move |_| latest.get().unwrap_or_else(|| first.clone()), |_, _| true);
            view! { <Board id state=BoardState::new(data, selection) /> }.into_any()
        }),
        _ => spinner(),
    };
    provide_fields(AppState::get(), Some(id));
    draw.into_any()
}

#[component]
fn Board(id: BoardRef, state: BoardState) -> impl IntoView {
    let (url_state, data) = (state.app.url_state, state.data);
    let hidden = Memo::new(move |_| data.read().board.columns.iter().map(|column| column.hidden).sum::<usize>());
    let is_bare = Memo::new(move |_| {
        data.read().board.cards().next().is_none() && hidden.get() == 0 && !url_state.filters.read().shows_archive()
    });
    let dragging = Dragging::new(state);
    keys::listen(state);
    let has_lanes = Memo::new(move |_| state.lane_field().is_some());
    let columns = move || data.read().board.columns.iter().map(|column| column.id).collect::<Vec<_>>();
    let draw = move || match has_lanes.get() {
        true => untrack(|| with_code(&LAYOUTS, move |layouts| (layouts.lanes)(state, dragging))),
        false => view! {
            <Each each=columns key=|id| *id children=move |id| view! { <column::ColumnView state dragging id /> } />
            <column::NewColumn state board=id />
        }
        .into_any(),
    };
    view! {
        {header(id, hidden.into())}
        <FilterBar filtering=Memo::new(move |_| data.read().filtering.clone()) board=Some(id)>
            {tools(id)}
        </FilterBar>
        <div
            class="board"
            class:lanes=has_lanes
            class:selecting=move || !state.selected.read().is_empty()
            on:pointerdown=move |event| dragging.press(&event)
            on:touchmove=move |event| dragging.hold_still(&event)
            on:contextmenu=move |event| dragging.hold_still(&event)
        >
            {draw}
        </div>
        <Show when=move || is_bare.get() && !has_lanes.get()>
            <p class="board-hint writes">{text!(board.empty_hint)}</p>
        </Show>
        <SelectionBar selected=state.selected />
    }
}
