//! The part of the screen that lives in the URL: the view, its page and the open note.

use domain::{NoteId, View, ViewFilters};
use leptos::prelude::*;
use leptos_router::{
    NavigateOptions,
    hooks::{use_location, use_navigate, use_params_map},
};

use super::browser;

#[derive(Clone, Copy)]
pub struct UrlState {
    pub path: Memo<String>,
    pub view: Memo<View>,
    pub filters: Memo<ViewFilters>,
    /// The page number, counted from one.
    pub page: Memo<u32>,
    pub note: Memo<Option<NoteId>>,
    /// The open note fills the page.
    pub full: Memo<bool>,
    /// The URL of what is behind the side panel.
    behind: Memo<String>,
    navigate: Callback<(String, bool)>,
}

impl UrlState {
    pub fn provide() -> Self {
        let (location, navigate) = (use_location(), use_navigate());
        let value = move |name| location.search.with(|query| value(query, name));
        let path = location.pathname;
        let view = Memo::new(move |_| location.search.with(|query| View::at(&path.read(), query)));
        let page = Memo::new(move |_| page_in(&location.search.read()));
        let note = Memo::new(move |_| value("note")?.parse().ok());
        let url_state = Self {
            path,
            view,
            filters: Memo::new(move |_| view.read().filters.clone()),
            page,
            note,
            full: Memo::new(move |_| note.get().is_some() && value("full").is_some()),
            behind: Memo::new(move |_| url(&path.read(), &view.read(), page.get())),
            navigate: Callback::new(move |(url, replace): (String, bool)| {
                navigate(
                    &url,
                    NavigateOptions { resolve: false, replace, scroll: false, ..NavigateOptions::default() },
                );
            }),
        };
        // The router misses a step forwards, and would then leave the address as it is on going back to where it was.
        browser::listen(leptos::ev::popstate, move |_| {
            let location = window().location();
            url_state
                .replace([location.pathname(), location.search(), location.hash()].into_iter().flatten().collect());
        });
        provide_context(url_state);
        url_state
    }

    /// Call it before reading a memo that is made from the view. Leptos misses a change to a memo that an effect reads
    /// after another, unchanged one that depends on it.
    pub fn track_view(self) {
        self.view.track();
        self.filters.track();
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// This page with a note open in the side panel, or with the panel closed.
    pub fn with_note(self, note: Option<NoteId>) -> String {
        with_note(self.behind.get(), note, false)
    }

    /// This page with another note open, as the present one is.
    pub fn with_other_note(self, note: NoteId) -> String {
        with_note(self.behind.get(), Some(note), self.full.get())
    }

    pub fn with_full_page(self, full: bool) -> String {
        with_note(self.behind.get(), self.note.get(), full)
    }

    pub fn with_page(self, page: u32) -> String {
        with_note(url(&self.path.read(), &self.view.read(), page), self.note.get(), false)
    }

    /// Another view starts at its first page.
    pub fn with_view(self, change: impl FnOnce(&mut View)) -> String {
        let mut view = self.view.get();
        change(&mut view);
        with_note(url(&self.path.read(), &view, 1), self.note.get(), false)
    }

    pub fn change_view(self, change: impl FnOnce(&mut View)) {
        self.go(untrack(|| self.with_view(change)));
    }

    /// The view alone, as a saved view has it.
    pub fn of_view(self) -> String {
        url(&self.path.read(), &self.view.read(), 1)
    }

    /// What a saved view keeps of a view of this page.
    pub fn query_of(self, view: &View) -> String {
        view.query_at(&self.path.read_untracked())
    }

    pub fn open_note(self, note: Option<NoteId>) {
        self.go(untrack(|| with_note(self.behind.get(), note, self.full.get())));
    }

    pub fn go(self, url: String) {
        self.navigate.try_run((url, false));
    }

    /// Leaves no entry in the browser's history.
    pub fn replace(self, url: String) {
        self.navigate.try_run((url, true));
    }
}

fn url(path: &str, view: &View, page: u32) -> String {
    let query = view.query_at(path);
    let url = if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") };
    if page > 1 { with_parameters(url, &format!("page={page}")) } else { url }
}

fn with_note(url: String, note: Option<NoteId>, full: bool) -> String {
    match note {
        Some(note) => with_parameters(url, &format!("note={note}{}", if full { "&full=1" } else { "" })),
        None => url,
    }
}

fn with_parameters(url: String, parameters: &str) -> String {
    format!("{url}{}{parameters}", if url.contains('?') { '&' } else { '?' })
}

/// A query parameter of the page as it was opened.
pub fn parameter(name: &str) -> String {
    use_location().search.with_untracked(|query| value(query, name)).unwrap_or_default()
}

/// The secret in the path of an invitation, a reset or a shared link.
pub fn code() -> String {
    use_params_map().read_untracked().get("code").unwrap_or_default()
}

pub fn page_in(query: &str) -> u32 {
    value(query, "page").and_then(|page| page.parse().ok()).unwrap_or(1).max(1)
}

/// The last value of a parameter. The router's own map decodes twice, which garbles "100%25".
pub fn value(query: &str, name: &str) -> Option<String> {
    let parameters = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
    parameters.filter(|(key, _)| key == name).last().map(|(_, value)| value.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_holds_the_view_then_the_page_then_the_note() {
        let (note, tagged) = ("aaaaaaaaaa".parse().ok(), View::from_query("tag=work"));
        assert_eq!(with_note(url("/notes", &View::default(), 1), None, true), "/notes");
        assert_eq!(with_note(url("/board", &View::default(), 1), note, false), "/board?note=aaaaaaaaaa");
        assert_eq!(with_note(url("/notes", &tagged, 2), note, true), "/notes?tag=work&page=2&note=aaaaaaaaaa&full=1");
    }

    #[test]
    fn a_parameter_is_decoded_once_and_its_last_value_counts() {
        assert_eq!(value("?next=a&next=100%2525", "next").as_deref(), Some("100%25"));
        assert_eq!(value("?next=a", "note"), None);
    }
}
