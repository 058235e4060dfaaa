//! The bar with the search field and the active filters.

use domain::replica::same_name;
use std::time::Duration;

use chrono::NaiveDate;
use domain::{BoardRef, Condition, Tag, ViewFilters, limits, replica::Answer};
use leptos::{ev, html::Input, prelude::*};

use super::{labels::condition_label, menu};
use crate::{
    platform::{browser, keyboard, url_state::UrlState},
    ui::{Each, Empty, Icon, IconButton, Today},
    widgets::app_state::AppState,
};

const TYPING_PAUSE: Duration = Duration::from_millis(120);

/// What a page knows of its filters.
#[derive(Clone, PartialEq)]
pub struct Filtering {
    /// The tags worth filtering this page by.
    pub tags: Vec<Tag>,
    /// Conditions that name something that is gone.
    pub broken: Vec<Condition>,
    /// What the page leaves out because the server cannot be reached.
    pub shortfall: Option<String>,
}

impl Filtering {
    /// Without an answer, the page shows what the device can tell by itself.
    pub fn new(tags: Vec<Tag>, answer: Option<&Answer>, is_stuck: bool, can_test: impl Fn() -> bool) -> Self {
        let shortfall = (answer.is_none() && is_stuck)
            .then(|| if can_test() { text!(sync.only_here) } else { text!(sync.filter_needs_server) });
        Self { tags, broken: answer.map(|answer| answer.broken.clone()).unwrap_or_default(), shortfall }
    }
}

/// The day on which a page's results depend, if any. Filters such as "due today" move on at midnight.
pub fn filter_day() -> Memo<Option<NaiveDate>> {
    let (filters, today) = (UrlState::get().filters, Today::get());
    Memo::new(move |_| today.day().filter(|_| !filters.read().conditions.is_empty()))
}

/// `children` go at the far end.
#[component]
pub fn FilterBar(filtering: Memo<Filtering>, board: Option<BoardRef>, children: Children) -> impl IntoView {
    let app = AppState::get();
    let url_state = app.url_state;
    let add = move |event: ev::MouseEvent| {
        app.overlay.at(&event);
        lazily!(menu::filter_menu(app: AppState, board: Option<BoardRef>));
    };
    view! {
        <div class="filter-bar">
            <Search />
            <button class="button quiet" aria-haspopup="menu" on:click=add>
                {Icon::Filter.draw()}
                <span>{text!(filter.add)}</span>
            </button>
            <div class="tag-filters" role="group" aria-label=text!(filter.by_tag)>
                <Each each=move || filtering.get().tags key=Tag::clone children=move |tag| tag_filter(url_state, tag) />
            </div>
            <div class="view-tools">{children()}</div>
            <ul
                class="conditions"
                aria-label=text!(filter.active)
                hidden=move || {
                    url_state.filters.with(|filters| filters.tags.is_empty() && filters.conditions.is_empty())
                }
            >
                <Each
                    each=move || url_state.filters.get().tags
                    key=Clone::clone
                    children=move |tag| tag_pill(url_state, tag)
                />
                <Each
                    each=move || url_state.filters.get().conditions
                    key=Clone::clone
                    children=move |condition| pill(url_state, filtering, condition)
                />
            </ul>
            {move || {
                filtering
                    .read()
                    .shortfall
                    .clone()
                    .map(|words| {
                        view! {
                            <small class="shortfall" role="status">
                                {words}
                            </small>
                        }
                    })
            }}
        </div>
    }
}

#[component]
fn Search() -> impl IntoView {
    let url_state = UrlState::get();
    let input = NodeRef::<Input>::new();
    let search = move || {
        if let Some(Some(input)) = input.try_get_untracked() {
            url_state
                .replace(untrack(|| url_state.with_view(|view| view.filters.search = input.value().trim().to_owned())));
        }
    };
    // The URL lags behind the typing, so it is copied back only when it changed for another reason.
    Effect::new(move || {
        let search = url_state.filters.with(|filters| filters.search.clone());
        if let Some(input) = input.get().filter(|input| !browser::has_focus(input)) {
            input.set_value(&search);
        }
    });
    let leave = move |event: ev::KeyboardEvent| {
        if keyboard::pressed(&event, "ArrowDown") {
            event.prevent_default();
            browser::focus("main [data-note] a");
        } else if keyboard::pressed(&event, "Escape") && event_target_value(&event).is_empty() {
            _ = input.get().map(|input| input.blur());
        }
    };
    view! {
        <label class="search">
            {Icon::Search.draw()}
            <input
                type="search"
                node_ref=input
                maxlength=limits::SEARCH
                aria-label=text!(filter.search)
                placeholder=text!(filter.search)
                value=url_state.filters.get_untracked().search
                on:input=debounce(TYPING_PAUSE, move |_| search())
                on:keydown=leave
            />
        </label>
    }
}

fn tag_filter(url_state: UrlState, Tag { name, color, .. }: Tag) -> impl IntoView {
    let label = name.clone();
    let name = StoredValue::new(name);
    let active =
        move || url_state.filters.with(|filters| filters.tags.iter().any(|tag| same_name(tag, &name.read_value())));
    let toggle = move |_| {
        url_state.change_view(|view| match active() {
            true => view.filters.tags.retain(|tag| !same_name(tag, &name.read_value())),
            false => view.filters.tags.push(name.get_value()),
        });
    };
    view! {
        <button class="tag" data-color=color aria-pressed=move || active().to_string() on:click=toggle>
            {label}
        </button>
    }
}

/// The row of tags scrolls, so one that is on has a chip too.
fn tag_pill(url_state: UrlState, tag: String) -> impl IntoView {
    let name = format!("{}{}{tag}", text!(filter.with_tag), text!(common.colon));
    let remove = move |_| url_state.change_view(|view| view.filters.tags.retain(|other| *other != tag));
    view! {
        <li class="chip">
            <span>{name.clone()}</span>
            <IconButton icon=Icon::Close label=text!(common.remove, name) on:click=remove />
        </li>
    }
}

fn pill(url_state: UrlState, filtering: Memo<Filtering>, condition: Condition) -> impl IntoView {
    let (name, condition) = (condition_label(&condition), StoredValue::new(condition));
    let broken = move || filtering.read().broken.contains(&condition.read_value());
    let remove = move |_| {
        url_state.change_view(|view| view.filters.conditions.retain(|other| *other != *condition.read_value()))
    };
    view! {
        <li class="chip" class:broken=broken>
            <span>
                {move || condition_label(&condition.read_value())}
                {move || broken().then(|| format!(" · {}", text!(filter.broken)))}
            </span>
            <IconButton icon=Icon::Close label=text!(common.remove, name) on:click=remove />
        </li>
    }
}

#[component]
pub fn NoMatches() -> impl IntoView {
    let url_state = UrlState::get();
    view! {
        <Empty icon=Icon::Search title=text!(filter.no_matches)>
            <a class="button" href=move || url_state.with_view(|view| view.filters = ViewFilters::default())>
                {text!(filter.clear)}
            </a>
        </Empty>
    }
}
