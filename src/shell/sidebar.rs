use domain::BoardLink;
use leptos::{prelude::*, server_fn::codec::Json};

use crate::{
    address::Address,
    fault::Fault,
    import::ImportButton,
    loading::loaded,
    ui::{Icon, Logo, board_name},
};

#[component]
pub fn Sidebar() -> impl IntoView {
    view! {
        <nav class="sidebar" aria-label=text!(nav.main)>
            <div class="brand"><Logo /> "Sidelong"</div>
            {link("/board".to_owned(), Icon::Board, text!(nav.board), None)}
            {link("/notes".to_owned(), Icon::Note, text!(nav.notes), None)}
            {link("/trash".to_owned(), Icon::Trash, text!(nav.trash), None)}
            <div class="sidebar-boards">{loaded(|| (), |()| list_boards(), boards)}</div>
            <ImportButton />
            {link("/settings".to_owned(), Icon::Settings, text!(nav.settings), None)}
        </nav>
    }
}

fn boards(boards: RwSignal<Vec<(BoardLink, usize)>>) -> AnyView {
    view! {
        {move || (!boards.read().is_empty()).then(|| view! { <h2>{text!(nav.boards)}</h2> })}
        <For
            each=move || boards.get()
            key=Clone::clone
            children=|(board, pending)| link(board.id.path(), Icon::Board, board_name(&board), Some(pending))
        />
    }
    .into_any()
}

fn link(path: String, icon: Icon, label: String, pending: Option<usize>) -> impl IntoView {
    let (address, href) = (Address::get(), path.clone());
    view! {
        <a class="nav-link" href=href aria-current=move || (*address.path.read() == path).then_some("page")>
            {icon.draw()}
            <span>{label}</span>
            {pending.map(|count| view! { <small title=text!(receipt.pending, count)>{count}</small> })}
        </a>
    }
}

/// The boards that notes own, each with its number of pending cards.
#[server(input = Json)]
async fn list_boards() -> Result<Vec<(BoardLink, usize)>, Fault> {
    let (store, actor) = crate::server::signed_in()?;
    let boards = store.boards(&actor).await?.into_iter().filter(|board| board.link.id != domain::BoardRef::Workspace);
    Ok(boards.map(|board| (board.link.clone(), board.pending_total())).collect())
}
