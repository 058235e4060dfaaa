//! The part of the screen that lives in the URL: the filters and the open note.

use domain::{NoteId, ViewFilters};
use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate},
};

#[derive(Clone, Copy)]
pub struct Address {
    pub path: Memo<String>,
    pub filters: Memo<ViewFilters>,
    pub note: Memo<Option<NoteId>>,
    navigate: Callback<(String, bool)>,
}

impl Address {
    pub fn provide() -> Self {
        let (location, navigate) = (use_location(), use_navigate());
        let values = move |name| location.search.with(|query| values(query, name));
        let address = Self {
            path: location.pathname,
            filters: Memo::new(move |_| ViewFilters {
                search: values("q").pop().unwrap_or_default().trim().to_owned(),
                tags: values("tag"),
            }),
            note: Memo::new(move |_| values("note").pop()?.parse().ok()),
            navigate: Callback::new(move |(url, replace): (String, bool)| {
                navigate(
                    &url,
                    NavigateOptions { resolve: false, replace, scroll: false, ..NavigateOptions::default() },
                );
            }),
        };
        provide_context(address);
        address
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// This page with a note open in the side panel, or with the panel closed.
    pub fn with_note(self, note: Option<NoteId>) -> String {
        self.filters.with(|filters| self.url(filters, note))
    }

    pub fn with_filters(self, change: impl FnOnce(&mut ViewFilters)) -> String {
        let mut filters = self.filters.get();
        change(&mut filters);
        self.url(&filters, self.note.get())
    }

    pub fn open_note(self, note: Option<NoteId>) {
        self.go(untrack(|| self.with_note(note)));
    }

    pub fn go(self, url: String) {
        self.navigate.try_run((url, false));
    }

    /// Leaves no entry in the browser's history.
    pub fn replace(self, url: String) {
        self.navigate.try_run((url, true));
    }

    fn url(self, filters: &ViewFilters, note: Option<NoteId>) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs((!filters.search.is_empty()).then_some(("q", &filters.search)));
        query.extend_pairs(filters.tags.iter().map(|tag| ("tag", tag)));
        query.extend_pairs(note.map(|note| ("note", note.to_string())));
        format!("{}?{}", self.path.get(), query.finish()).trim_end_matches('?').to_owned()
    }
}

/// The distinct, non-empty values of one parameter. The router's own map decodes twice, which garbles "100%25".
pub fn values(query: &str, name: &str) -> Vec<String> {
    let mut values = Vec::new();
    for (key, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
        if key == name && !value.is_empty() && !values.iter().any(|known| *known == value) {
            values.push(value.into_owned());
        }
    }
    values
}
