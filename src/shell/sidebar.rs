use domain::BoardRef;
use leptos::prelude::*;

use super::{Layout, looks};
use crate::{
    address::Address,
    app_state::AppState,
    browser,
    catalog::{Catalog, load_catalog},
    commands::open_palette,
    import::ImportButton,
    loading::loaded,
    ui::{Icon, Logo, board_name},
};

#[component]
pub fn Sidebar(layout: Layout) -> impl IntoView {
    let (app, keys) = (AppState::get(), RwSignal::new(String::new()));
    Effect::new(move || keys.set(format!("{} K", browser::command_key())));
    let commands = move |_| {
        layout.menu_open.set(false);
        open_palette(app, layout);
    };
    view! {
        <nav class="sidebar" aria-label=text!(nav.main)>
            <div class="brand"><Logo /> "Sidelong"</div>
            <button class="nav-link" on:click=commands>{Icon::Search.draw()} <span>{text!(commands.find)}</span> <small class="keys">{keys}</small></button>
            {link("/board".to_owned(), Icon::Board, text!(nav.board), None)}
            {link("/notes".to_owned(), Icon::Note, text!(nav.notes), None)}
            {link("/activity".to_owned(), Icon::History, text!(activity.title), None)}
            {link("/trash".to_owned(), Icon::Trash, text!(nav.trash), None)}
            <div class="sidebar-places">{loaded(|| (), |()| load_catalog(), places)}</div>
            {link("/organise".to_owned(), Icon::Tag, text!(nav.organise), None)}
            <ImportButton />
            {link("/settings".to_owned(), Icon::Settings, text!(nav.settings), None)}
        </nav>
    }
}

/// The saved views, and the boards that notes own.
fn places(data: RwSignal<Catalog>) -> AnyView {
    let app = AppState::get();
    app.edits.show_in(data, |data, edit, _| edit.preview_catalog(data));
    Effect::new(move || app.catalog.set(data.get()));
    let boards = Memo::new(move |_| {
        let data = data.read();
        let owned = data.boards.iter().filter(|board| board.link.id != BoardRef::Workspace);
        owned.map(|board| (board.link.clone(), board.pending_total())).collect::<Vec<_>>()
    });
    view! {
        <h2 hidden=move || data.read().views.is_empty()>{text!(views.title)}</h2>
        <For each=move || data.read().views.clone() key=Clone::clone children=|view| link(view.url(), Icon::Bookmark, view.name, None) />
        <h2 hidden=move || boards.read().is_empty()>{text!(nav.boards)}</h2>
        <For
            each=move || boards.get()
            key=Clone::clone
            children=|(board, pending)| link(board.id.path(), Icon::Board, board_name(&board), Some(pending))
        />
        {looks::last_look(data)}
    }
    .into_any()
}

fn link(url: String, icon: Icon, label: String, pending: Option<usize>) -> impl IntoView {
    let (address, href) = (Address::get(), url.clone());
    let is_current = move || *address.path.read() == url || address.of_view() == url;
    view! {
        <a class="nav-link" href=href aria-current=move || is_current().then_some("page")>
            {icon.draw()}
            <span>{label}</span>
            {pending.map(|count| view! { <small title=text!(receipt.pending, count)>{count}</small> })}
        </a>
    }
}
