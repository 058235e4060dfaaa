//! The sidebar: pages, favourites, saved views, boards and the tree.

use domain::BoardRef;
use domain::replica::Catalog;
use leptos::prelude::*;

use super::{favourites, palette::open_palette, screen_sharing, tree, workspace_switcher::switcher};
use crate::{
    panels::import::ImportButton,
    platform::{keyboard, names::board_name, session, url_state::UrlState},
    ui::{Each, Icon},
    widgets::{app_state::AppState, assignees::my_cards, note_menu::new_board, page_header::Layout, still::still},
};

lazy! {
    static CONTENTS in everyday: fn() -> AnyView = contents;
}

#[component]
pub fn Sidebar() -> impl IntoView {
    view! {
        <nav class="sidebar" aria-label=text!(nav.main)>
            {still(&CONTENTS)}
        </nav>
    }
}

fn contents() -> AnyView {
    let (catalog, layout) = (AppState::get().catalog, expect_context::<Layout>());
    view! {
        {top(catalog, layout)}
        <div class="sidebar-places">{places(catalog, layout)}</div>
        {more(layout)}
        {link("/trash".to_owned(), Icon::Trash, text!(nav.trash), None)}
        {link("/settings".to_owned(), Icon::Settings, text!(nav.settings), None)}
    }
    .into_any()
}

/// What is seldom needed. It opens by itself on one of its pages.
fn more(layout: Layout) -> AnyView {
    let path = UrlState::get().path;
    let is_here =
        Memo::new(move |_| ["/activity", "/organise", "/workspace", "/admin"].contains(&path.read().as_str()));
    view! {
        <details class="sidebar-more" open=is_here>
            <summary class="nav-link" title=text!(nav.more)>
                {Icon::More.draw()}
                <span>{text!(nav.more)}</span>
            </summary>
            {link("/activity".to_owned(), Icon::History, text!(activity.title), None)}
            {link("/organise".to_owned(), Icon::Tag, text!(nav.organise), None)}
            <ImportButton menu_open=layout.menu_open />
            {link("/workspace".to_owned(), Icon::People, text!(team.members), None)}
            {session::is_admin().then(|| link("/admin".to_owned(), Icon::Shield, text!(admin.title), None))}
        </details>
    }
    .into_any()
}

fn top(data: Memo<Catalog>, layout: Layout) -> AnyView {
    let (app, keys) = (AppState::get(), RwSignal::new(String::new()));
    Effect::new(move || keys.set(format!("{} K", keyboard::command_key())));
    let commands = move |_| {
        layout.menu_open.set(false);
        open_palette(app, layout);
    };
    let has_people = Memo::new(move |_| data.read().has_people());
    let inbox = Memo::new(move |_| {
        app.rows.personal.with(|own| {
            (has_people.get()
                || own.workspaces.len() > 1
                || !own.unread.is_empty()
                || *app.url_state.path.read() == "/inbox")
                .then_some(own.unread.len())
        })
    });
    let unread = |count| {
        (count > 0).then(|| {
            view! {
                <small class="unread" title=text!(inbox.unread)>
                    {count}
                </small>
            }
            .into_any()
        })
    };
    view! {
        {switcher()}
        <button class="nav-link" on:click=commands>
            {Icon::Search.draw()}
            <span>{text!(commands.find)}</span>
            <small class="keys">{keys}</small>
        </button>
        {move || inbox.get().map(|count| link("/inbox".to_owned(), Icon::Inbox, text!(inbox.title), unread(count)))}
        {move || has_people.get().then(|| link(my_cards(), Icon::Person, text!(team.my_cards), None))}
        {link("/today".to_owned(), Icon::Sun, text!(date.today), None)}
        {link("/board".to_owned(), Icon::Board, text!(board.workspace), None)}
        {link("/notes".to_owned(), Icon::Note, text!(nav.notes), None)}
    }
    .into_any()
}

fn places(data: Memo<Catalog>, layout: Layout) -> AnyView {
    let app = AppState::get();
    let add_board = move |_| {
        layout.menu_open.set(false);
        new_board(app);
    };
    let boards = Memo::new(move |_| {
        let data = data.read();
        let owned = data.boards.iter().filter(|board| board.link.id != BoardRef::Workspace);
        owned.map(|board| (board.link.clone(), board.pending_total())).collect::<Vec<_>>()
    });
    view! {
        {favourites::favourites()}
        <h2 hidden=move || data.read().named_views().next().is_none()>{text!(views.title)}</h2>
        <Each
            each=move || Vec::from_iter(data.read().named_views().cloned())
            key=Clone::clone
            children=|view| link(view.url(), Icon::Bookmark, view.name, None)
        />
        <h2 hidden=move || boards.read().is_empty() && !session::may_write()>{text!(nav.boards)}</h2>
        <Each
            each=move || boards.get()
            key=Clone::clone
            children=|(board, count)| {
                let pending = view! { <small title=text!(receipt.pending, count)>{count}</small> };
                link(board.id.path(), Icon::Board, board_name(&board), Some(pending.into_any()))
            }
        />
        <button class="nav-link writes" title=text!(board.new) on:click=add_board>
            {Icon::Plus.draw()}
            <span>{text!(board.new)}</span>
        </button>
        {favourites::recent()}
        {screen_sharing::last_look()}
        {tree::tree()}
    }
    .into_any()
}

fn link(url: String, icon: Icon, label: String, count: Option<AnyView>) -> impl IntoView {
    let (url_state, href) = (UrlState::get(), url.clone());
    let title = label.clone();
    let is_current = move || {
        url_state.of_view() == url
            || (*url_state.path.read() == url
                && url_state.of_view() != my_cards()
                && url_state.view.read().filters.under().is_none())
    };
    view! {
        <a class="nav-link" href=href title=title aria-current=move || is_current().then_some("page")>
            {icon.draw()}
            <span>{label}</span>
            {count}
        </a>
    }
}
