//! The note list, and the trash, which is the same list looking elsewhere.

mod rows;
mod sorting;

use std::collections::HashMap;

use domain::{
    Field, Hit, MeaningState, MeaningStatus, NoteId, NotePage, NoteSummary, ViewContext, ViewMode, limits,
    replica::Query,
};
use leptos::{ev, prelude::*};

use crate::{
    platform::{
        browser, keyboard,
        names::note_title,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::replica::Rows,
    ui::{Empty, Icon},
    widgets::{
        app_state::AppState,
        assignees::my_cards,
        calendar::calendar,
        cursor::Cursor,
        display::provide_fields,
        export::ExportButton,
        filters::{FilterBar, Filtering, NoMatches, filter_day},
        loading::spinner,
        new_note,
        page_header::PageHeader,
        table::table,
        trash_actions, triage,
    },
};

#[derive(Clone, PartialEq)]
struct ListData {
    page: NotePage,
    /// Empty unless the list is searched.
    hits: HashMap<NoteId, Hit>,
    meaning: MeaningStatus,
    filtering: Filtering,
}

#[component]
pub fn NotesPage() -> impl IntoView {
    let AppState { url_state, rows, .. } = AppState::get();
    let is_mine = Memo::new(move |_| url_state.of_view() == my_cards());
    let parent = Memo::new(move |_| url_state.view.read().filters.under().and_then(|id| rows.shown.read().link(id)));
    let title = Memo::new(move |_| match parent.get() {
        Some(parent) => note_title(&parent.title),
        None if is_mine.get() => text!(team.my_cards),
        None => text!(nav.notes),
    });
    let about = move || {
        parent.get().map(|parent| {
            view! {
                <a class="button shrinks" href=move || url_state.with_note(Some(parent.id))>
                    {Icon::Note.draw()}
                    <span>{text!(board.about)}</span>
                </a>
            }
        })
    };
    let selected = ArcRwSignal::new(Vec::new());
    let selection = RwSignal::from(selected.clone());
    let days = ArcRwSignal::new(None);
    let period = RwSignal::from(days.clone());
    Screen::register(Source::List, move || {
        let view = url_state.view.read();
        ViewContext {
            mode: Some(ViewMode::List),
            filters: view.filters.clone(),
            table: view.table,
            group: view.group.as_ref().filter(|_| view.table || view.calendar.is_some()).map(Field::parameter),
            calendar: view.calendar.and_then(|_| days.get()),
            selected: if view.table { selected.get() } else { Vec::new() },
            ..Default::default()
        }
    });
    let layout = Memo::new(move |_| url_state.view.with(|view| (view.table, view.calendar.is_some())));
    view! {
        <PageHeader title>
            {about} <ExportButton board=None /> <Show when=move || !is_mine.get()>
                <new_note::NewNoteButton />
            </Show>
        </PageHeader>
        {move || match layout.get() {
            (true, _) => untrack(|| table(None, selection, sorting::tools)),
            (_, true) => untrack(|| calendar(None, period, |_| sorting::tools())),
            _ => untrack(|| listing(false)),
        }}
    }
}

#[component]
pub fn TrashPage() -> impl IntoView {
    let filters = UrlState::get().filters;
    Screen::register(Source::List, move || ViewContext {
        mode: Some(ViewMode::List),
        trash: true,
        filters: filters.get(),
        ..Default::default()
    });
    view! {
        <PageHeader title=text!(nav.trash) />
        {listing(true)}
    }
}

fn listing(trash: bool) -> AnyView {
    let (url_state, day) = (UrlState::get(), filter_day());
    provide_fields(AppState::get(), None);
    let query = Memo::new(move |_| {
        let (filters, order) = (url_state.filters.get(), url_state.view.read().order.clone());
        Query::List {
            filters: if trash { filters } else { filters.for_list() },
            order,
            trashed: trash,
            page: url_state.page.get(),
        }
    });
    let rows = Rows::get();
    let failure = rows.watch(query, day);
    // Under a new filter the last notes stay until the next are known.
    let latest = Memo::new(move |before: Option<&Option<ListData>>| {
        let is_stuck = failure.read().is_some() && rows.is_restored.get();
        project(rows, &query.read(), trash, is_stuck).or_else(|| before?.clone())
    });
    let is_ready = Memo::new(move |_| latest.read().is_some());
    let draw = move || match (is_ready.get(), latest.get_untracked()) {
        (true, Some(first)) => untrack(|| {
            let data = Memo::new(move |_| latest.get().unwrap_or_else(|| first.clone()));
            view! { <List data trash /> }.into_any()
        }),
        _ => spinner(),
    };
    draw.into_any()
}

/// `None` while it is worth waiting for the server, which it is not once `is_stuck`.
fn project(rows: Rows, query: &Query, trash: bool, is_stuck: bool) -> Option<ListData> {
    let (shown, confirmed) = (rows.shown.read(), rows.confirmed.read());
    let answer = confirmed.answer(query);
    if answer.is_none() && !is_stuck {
        return None;
    }
    let (notes, total) = shown.rows_of(query, answer, rows.reader);
    let tags = shown.catalog.tags.iter().filter(|(_, notes)| trash || *notes > 0).map(|(tag, _)| tag.clone()).collect();
    Some(ListData {
        page: NotePage { notes: notes.into_iter().map(|row| shown.summary(row)).collect(), total },
        hits: answer.iter().flat_map(|answer| answer.hits.clone()).collect(),
        meaning: answer.map(|answer| answer.meaning.clone()).unwrap_or_default(),
        filtering: Filtering::new(tags, answer, is_stuck, || shown.can_test(query.filters(), rows.reader)),
    })
}

#[component]
fn List(data: Memo<ListData>, trash: bool) -> impl IntoView {
    let url_state = UrlState::get();
    let notes = Memo::new(move |_| data.read().page.notes.clone());
    let hits = Memo::new(move |_| data.read().hits.clone());
    let total = Memo::new(move |_| data.read().page.total);
    listen_for_keys(notes);
    let scroller = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        url_state.page.track();
        _ = scroller.get().map(|scroller| scroller.set_scroll_top(0));
    });
    let tools = move || match trash {
        true => view! { <trash_actions::EmptyTrash total /> }.into_any(),
        false => sorting::tools(),
    };
    view! {
        <FilterBar filtering=Memo::new(move |_| data.read().filtering.clone()) board=None>
            {tools()}
        </FilterBar>
        <div class="page" node_ref=scroller>
            <rows::Rows notes hits trash />
            {move || footer(url_state, total, trash)}
            {move || {
                shortfall(&data.read().meaning)
                    .map(|words| {
                        view! {
                            <p class="list-end" role="status">
                                {words}
                            </p>
                        }
                    })
            }}
        </div>
    }
}

fn footer(url_state: UrlState, total: Memo<usize>, trash: bool) -> AnyView {
    url_state.track_view();
    let (page, total) = (url_state.page.get(), total.get());
    let pages = total.div_ceil(limits::NOTES_PER_PAGE) as u32;
    let turn = move |to: u32, label: String| {
        (1..=pages).contains(&to).then(|| {
            view! {
                <a class="button" href=url_state.with_page(to)>
                    {label}
                </a>
            }
        })
    };
    let with_cards = move || {
        let has_cards =
            AppState::get().catalog.read().boards.iter().any(|it| it.pending_total() + it.finished_total() > 0);
        let href = url_state.with_view(|view| view.filters.show_cards(true));
        (has_cards && !trash && url_state.filters.read().is_empty()).then(|| {
            view! {
                <a class="button" href=href>
                    {text!(tree.show_cards)}
                </a>
            }
        })
    };
    match total {
        0 if url_state.of_view() == my_cards() => view! {
            <Empty icon=Icon::Person title=text!(team.none_mine)>
                ""
            </Empty>
        }
        .into_any(),
        0 if !url_state.filters.read().is_empty() => view! { <NoMatches /> }.into_any(),
        0 if trash => view! {
            <Empty icon=Icon::Trash title=text!(trash.empty)>
                <p>{text!(trash.empty_hint)}</p>
            </Empty>
        }
        .into_any(),
        0 => view! {
            <Empty icon=Icon::Note title=text!(note.none)>
                <p>{text!(note.none_hint)}</p>
                {with_cards()}
            </Empty>
        }
        .into_any(),
        count => view! {
            <p class="list-end">
                {turn((page - 1).min(pages), text!(list.previous))}
                <span>
                    {text!(note.total, count)} {(pages > 1).then(|| format!(" · {}", text!(list.page, page, pages)))}
                </span> {turn(page.saturating_add(1), text!(list.next))} {with_cards()}
            </p>
        }
        .into_any(),
    }
}

/// Why a search may have missed something.
fn shortfall(MeaningStatus { state, unindexed }: &MeaningStatus) -> Option<String> {
    match state {
        MeaningState::Off => None,
        MeaningState::Ready(_) => (*unindexed > 0).then(|| text!(search.waiting, count = *unindexed)),
        _ => Some(text!(search.words_only)),
    }
}

fn listen_for_keys(notes: Memo<Vec<NoteSummary>>) {
    let (app, cursor) = (AppState::get(), Cursor::new(move || notes.track()));
    app.screen.notes.set(Some(Signal::derive(move || notes.read().iter().map(|note| note.id).collect())));
    browser::listen(ev::keydown, move |event| {
        let (Some(key), notes) = (keyboard::shortcut(&event), notes.get_untracked()) else { return };
        let here = notes.iter().position(|note| Some(note.id) == cursor.note());
        let go = |next: usize| _ = notes.get(next).map(|note| cursor.go(note.id));
        match (key.as_str(), here.filter(|here| !notes[*here].trashed).zip(triage::action(&key))) {
            ("ArrowDown", _) => go(here.map_or(0, |here| here + 1)),
            ("ArrowUp", _) => go(here.map_or(0, |here| here.saturating_sub(1))),
            (_, Some((here, act))) => {
                _ = browser::find(&Cursor::link(notes[here].id)).map(|row| app.overlay.beside(&row));
                act(app, &notes[here..=here]);
                if key == "e" {
                    go(here + 1);
                }
            }
            _ => return,
        }
        event.prevent_default();
    });
}
