//! Downloads of the workspace, a board, a note or a list.

use domain::BoardRef;
use leptos::{ev::MouseEvent, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;

use super::app_state::AppState;
use crate::{
    platform::{browser, session},
    ui::{Icon, IconButton, Item},
};

/// Exports a board, or the note list if `board` is `None`.
#[component]
pub fn ExportButton(board: Option<BoardRef>) -> impl IntoView {
    let app = AppState::get();
    let open = move |event: MouseEvent| {
        app.overlay.at(&event);
        lazily!(menu(app: AppState, board: Option<BoardRef>));
    };
    view! { <IconButton icon=Icon::Export label=text!(export.title) attr:aria-haspopup="menu" on:click=open /> }
}

fn menu(app: AppState, board: Option<BoardRef>) {
    let whole = if board.is_some() { text!(export.board) } else { text!(export.workspace) };
    let items = [
        Item::new(text!(export.shown), move || download(app, "csv", board)).icon(Icon::Table).hint("CSV"),
        Item::new(whole, move || vault(app, board)).icon(Icon::Note).hint("Markdown"),
    ];
    let feed = Item::new(text!(feed.menu), move || {
        let name = browser::find("h1").and_then(|heading| heading.text_content()).unwrap_or_default();
        super::feeds::show_feed(app, name, Some(untrack(|| app.url_state.of_view())));
    });
    app.overlay.menu(text!(export.title), items.into_iter().chain([feed.icon(Icon::Calendar)]));
}

/// Downloads a note with its board, or the whole workspace, as a zip of Markdown.
pub fn vault(app: AppState, of: Option<BoardRef>) {
    download(app, "zip", of);
}

fn download(app: AppState, format: &str, of: Option<BoardRef>) {
    let of = of.map(|board| board.note().map_or("workspace".to_owned(), |id| id.to_string()));
    let mut query = form_urlencoded::Serializer::new(String::new());
    query.append_pair("format", format).append_pair("time_zone", &browser::time_zone());
    let mut view = app.url_state.view.get_untracked();
    view.filters = if of.is_some() { view.filters } else { view.filters.for_list() };
    query.append_pair("view", &view.query()).extend_pairs(of.map(|of| ("of", of)));
    let url = format!("{}/api/export?{}", session::api_prefix(), query.finish());
    spawn_local(async move {
        app.drafts.flush().await;
        app.live.settle().await;
        if app.live.offline.get_untracked() || app.live.stalled.get_untracked() {
            return app.toasts.error(text!(sync.needs_server));
        }
        if let Ok(link) = document().create_element("a") {
            _ = link.set_attribute("href", &url).and(link.set_attribute("download", ""));
            link.unchecked_into::<web_sys::HtmlElement>().click();
        }
    });
}
