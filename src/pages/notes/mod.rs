//! The note list, and the trash, which is the same list looking elsewhere.

mod rows;
mod sorting;
mod table;

use std::collections::HashMap;

use domain::{
    Hit, MeaningState, MeaningStatus, NoteId, NotePage, NoteSummary, Order, ViewContext, ViewFilters, ViewMode, limits,
};
use leptos::{ev, prelude::*, server_fn::codec::Json};
use serde::{Deserialize, Serialize};

#[cfg(feature = "ssr")]
use crate::platform::request;
use crate::{
    platform::{
        browser,
        error::AppError,
        keyboard,
        url_state::UrlState,
        view_context::{Screen, Source},
    },
    sync::edits::Edit,
    ui::{Empty, Icon},
    widgets::{
        app_state::AppState,
        assignees::my_cards,
        cursor::Cursor,
        export::ExportButton,
        filters::{FilterBar, Filtering, NoMatches, SaveView, filter_day},
        loading::loaded,
        new_note,
        page_header::PageHeader,
        trash_actions,
    },
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListData {
    page: NotePage,
    /// Empty unless the list is searched.
    hits: HashMap<NoteId, Hit>,
    meaning: MeaningStatus,
    filtering: Filtering,
}

#[component]
pub fn NotesPage() -> impl IntoView {
    let url_state = UrlState::get();
    let is_mine = Memo::new(move |_| url_state.of_view() == my_cards());
    let title =
        Signal::derive(move || if is_mine.try_get() == Some(true) { text!(team.my_cards) } else { text!(nav.notes) });
    view! {
        <PageHeader title>
            <ExportButton board=None />
            <Show when=move || !is_mine.get()>
                <new_note::NewNoteButton />
            </Show>
        </PageHeader>
        {listing(false)}
    }
}

#[component]
pub fn TrashPage() -> impl IntoView {
    view! {
        <PageHeader title=text!(nav.trash) />
        {listing(true)}
    }
}

fn listing(trash: bool) -> AnyView {
    let (url_state, day) = (UrlState::get(), filter_day());
    Screen::register(Source::List, move || ViewContext {
        mode: Some(ViewMode::List),
        trash,
        filters: url_state.filters.get(),
        ..Default::default()
    });
    loaded(
        move || (url_state.filters.get(), url_state.view.read().order.clone(), url_state.page.get(), day.get()),
        move |(filters, order, page, _)| list_notes(filters, order, trash, page),
        move |data| view! { <List data trash /> }.into_any(),
    )
}

#[component]
fn List(data: RwSignal<ListData>, trash: bool) -> impl IntoView {
    let AppState { url_state, edits, .. } = AppState::get();
    edits.show_in(data, move |ListData { page, .. }, edit, catalog| {
        let before = page.notes.len();
        page.notes.iter_mut().for_each(|note| edit.preview_note(note, catalog));
        page.notes.retain(|note| match edit {
            Edit::EmptyTrash => !trash,
            Edit::Delete(id) => note.id != *id,
            _ => note.trashed == trash,
        });
        page.total = page.total.saturating_sub(before - page.notes.len());
    });
    let notes = Memo::new(move |_| data.read().page.notes.clone());
    let hits = Memo::new(move |_| data.read().hits.clone());
    let total = Memo::new(move |_| data.read().page.total);
    let as_table = Memo::new(move |_| url_state.view.read().table && !trash);
    walk_with_arrows(notes);
    let scroller = NodeRef::<leptos::html::Div>::new();
    Effect::new(move || {
        url_state.page.track();
        _ = scroller.get().map(|scroller| scroller.set_scroll_top(0));
    });
    let tools = move || match trash {
        true => view! { <trash_actions::EmptyTrash total /> }.into_any(),
        false => view! {
            <SaveView board=None />
            <sorting::ListTools />
        }
        .into_any(),
    };
    view! {
        <FilterBar filtering=Memo::new(move |_| data.read().filtering.clone()) board=None>
            {tools()}
        </FilterBar>
        <div class="page" node_ref=scroller>
            {move || {
                if as_table.get() {
                    view! { <table::Table notes /> }.into_any()
                } else {
                    view! { <rows::Rows notes hits trash /> }.into_any()
                }
            }}
            {move || footer(url_state, total.get(), trash)}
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

fn footer(url_state: UrlState, total: usize, trash: bool) -> AnyView {
    let (page, pages) = (url_state.page.get(), total.div_ceil(limits::NOTES_PER_PAGE) as u32);
    let turn = move |to: u32, label: String| {
        (1..=pages).contains(&to).then(|| {
            view! {
                <a class="button" href=url_state.with_page(to)>
                    {label}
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
            </Empty>
        }
        .into_any(),
        count => view! {
            <p class="list-end">
                {turn((page - 1).min(pages), text!(list.previous))}
                <span>
                    {text!(note.total, count)} {(pages > 1).then(|| format!(" · {}", text!(list.page, page, pages)))}
                </span> {turn(page.saturating_add(1), text!(list.next))}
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

fn walk_with_arrows(notes: Memo<Vec<NoteSummary>>) {
    let cursor = Cursor::new(move || notes.track());
    browser::listen(ev::keydown, move |event| {
        let notes = notes.read_untracked();
        let here = notes.iter().position(|note| Some(note.id) == cursor.note());
        let next = match keyboard::shortcut(&event).as_deref() {
            Some("ArrowDown") => here.map_or(0, |here| here + 1),
            Some("ArrowUp") => here.map_or(0, |here| here.saturating_sub(1)),
            _ => return,
        };
        event.prevent_default();
        _ = notes.get(next).map(|note| cursor.go(note.id));
    });
}

#[server(input = Json)]
async fn list_notes(filters: ViewFilters, order: Order, trashed: bool, page: u32) -> Result<ListData, AppError> {
    use store::{NoteFilter, Page, Sort};
    let ((store, actor), search) = (request::signed_in()?, request::search());
    let is_ranked = order == Order::default();
    let sort = if trashed { Sort::Trashed } else { store.sort_for(&actor, &order.by).await? };
    let (limit, skipped) = (limits::NOTES_PER_PAGE, page.saturating_sub(1) as usize);
    let page = Page { sort, descending: order.descending, pinned_first: !trashed, offset: skipped * limit, limit };
    let (filter, broken) = store.view_filter(&actor, request::clock(), &filters).await?;
    let (filter, mut hits) = (NoteFilter { trashed, contains: String::new(), ..filter }, HashMap::new());
    let mut meaning = MeaningStatus::default();
    let page = if filters.search.is_empty() {
        store.list_notes(&actor, &filter, page).await?
    } else {
        let matches = search.matches(&store, &actor, search::Query::typed(&filters.search, &filter)).await?;
        let notes = match is_ranked {
            true => matches.page(&store, &actor, page.offset, limit).await?,
            false => {
                store.list_notes(&actor, &NoteFilter { among: Some(matches.notes()), ..filter }, page).await?.notes
            }
        };
        hits.extend(notes.iter().map(|note| note.id).zip(matches.hits(&store, &actor, &notes).await?));
        meaning = search.meaning_status(&store, &actor).await?;
        NotePage { notes, total: matches.total() }
    };
    let tags = store.tags(&actor).await?.into_iter().filter(|(_, notes)| trashed || *notes > 0);
    Ok(ListData { page, hits, meaning, filtering: Filtering { tags: tags.map(|(tag, _)| tag).collect(), broken } })
}
