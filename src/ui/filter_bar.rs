//! The search field and the tag filters, which the list, the trash and the board share.

use std::time::Duration;

use domain::{Tag, ViewFilters, limits};
use leptos::{html::Input, prelude::*};

use super::{Empty, Icon};
use crate::address::Address;

const TYPING_PAUSE: Duration = Duration::from_millis(120);

#[component]
pub fn FilterBar(#[prop(into)] tags: Signal<Vec<Tag>>) -> impl IntoView {
    let address = Address::get();
    let input = NodeRef::<Input>::new();
    let search = move || {
        if let Some(Some(input)) = input.try_get_untracked() {
            address
                .replace(untrack(|| address.with_filters(|filters| filters.search = input.value().trim().to_owned())));
        }
    };
    // The URL lags behind the typing, so it is copied back only when it changed for another reason.
    Effect::new(move || {
        let search = address.filters.with(|filters| filters.search.clone());
        if let Some(input) = input.get().filter(|input| !input.matches(":focus").unwrap_or_default()) {
            input.set_value(&search);
        }
    });

    // A tag in the URL that no note has still shows, so that it can be switched off.
    let offered = move || {
        let mut tags = tags.get();
        for name in address.filters.get().tags {
            if !tags.iter().any(|tag| same(&tag.name, &name)) {
                tags.push(Tag { name, color: "gray".to_owned() });
            }
        }
        tags
    };
    view! {
        <div class="filter-bar">
            <label class="search">
                {Icon::Search.draw()}
                <input
                    type="search"
                    node_ref=input
                    maxlength=limits::SEARCH
                    aria-label=text!(filter.search)
                    placeholder=text!(filter.search)
                    value=address.filters.get_untracked().search
                    on:input=debounce(TYPING_PAUSE, move |_| search())
                />
            </label>
            <div class="tag-filters" role="group" aria-label=text!(filter.by_tag)>
                <For each=offered key=Tag::clone children=move |tag| tag_filter(address, tag) />
            </div>
        </div>
    }
}

fn tag_filter(address: Address, Tag { name, color }: Tag) -> impl IntoView {
    let label = name.clone();
    let name = StoredValue::new(name);
    let active = move || address.filters.with(|filters| filters.tags.iter().any(|tag| same(tag, &name.read_value())));
    let toggle = move |_| {
        address.go(address.with_filters(|filters| match active() {
            true => filters.tags.retain(|tag| !same(tag, &name.read_value())),
            false => filters.tags.push(name.get_value()),
        }));
    };
    view! { <button class="tag" data-color=color aria-pressed=move || active().to_string() on:click=toggle>{label}</button> }
}

fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

#[component]
pub fn NoMatches() -> impl IntoView {
    let address = Address::get();
    view! {
        <Empty icon=Icon::Search title=text!(filter.no_matches)>
            <a class="button" href=move || address.with_filters(|filters| *filters = ViewFilters::default())>{text!(filter.clear)}</a>
        </Empty>
    }
}
