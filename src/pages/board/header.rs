//! What stands above a board, in any of its layouts.

use domain::{BoardLink, BoardRef, Condition, Shared};
use leptos::prelude::*;

use crate::{
    platform::{names::board_name, url_state::UrlState},
    ui::{Icon, IconButton},
    widgets::{
        app_state::AppState,
        display::DisplayButton,
        export::ExportButton,
        filters::SaveView,
        page_header::PageHeader,
        share_sheet::open_sharing,
        sorting::{board_sort_menu, key_name},
    },
};

/// `hidden` is the number of cards that the filters leave out.
pub fn header(id: BoardRef, hidden: Signal<usize>) -> AnyView {
    let (app, what) = (AppState::get(), Shared::Board(id));
    let title = Memo::new(move |_| app.catalog.read().board(id).map(|it| board_name(&it.link)).unwrap_or_default());
    let trail = Memo::new(move |_| app.catalog.read().trail(id));
    let share = move || lazily!(open_sharing(app: AppState, what: Shared));
    let about = id.note().map(|id| {
        view! {
            <a class="button shrinks" href=move || app.url_state.with_note(Some(id))>
                {Icon::Note.draw()}
                <span>{text!(board.about)}</span>
            </a>
        }
    });
    view! {
        <PageHeader title lead=(move || id.note().map(|_| breadcrumbs(trail.get()))).into_any()>
            {move || (hidden.get() > 0).then(|| view! { <small>{text!(receipt.hidden, count = hidden.get())}</small> })}
            {about}
            <ExportButton board=Some(id) />
            <IconButton icon=Icon::Share label=text!(share.board) on:click=move |_| share() />
        </PageHeader>
    }
    .into_any()
}

/// For the end of the filter bar.
pub fn tools(id: BoardRef) -> AnyView {
    let app @ AppState { url_state, .. } = AppState::get();
    let archived = Memo::new(move |_| app.catalog.read().board(id).map_or(0, |board| board.archived_total()));
    let sort = move |event: leptos::ev::MouseEvent| {
        app.overlay.at(&event);
        lazily!(board_sort_menu(app: AppState));
    };
    view! {
        <SaveView board=Some(id) />
        {move || archive_link(url_state, archived)}
        <button
            class="button quiet"
            aria-haspopup="menu"
            aria-label=text!(list.sort)
            title=text!(list.sort)
            on:click=sort
        >
            {Icon::Sort.draw()}
            {move || url_state.view.with(|view| view.order.sorts_board().then(|| key_name(&view.order.by)))}
        </button>
        <DisplayButton board=Some(id) />
    }
    .into_any()
}

fn archive_link(url_state: UrlState, count: Memo<usize>) -> Option<AnyView> {
    url_state.track_view();
    let count = count.get();
    (count > 0 && !url_state.filters.read().shows_archive()).then(|| {
        let href = url_state.with_view(|view| view.filters.conditions.push(Condition::Archived(true)));
        view! {
            <a class="button quiet shrinks" href=href>
                {Icon::Archive.draw()}
                <span>{text!(archive.count, count)}</span>
            </a>
        }
        .into_any()
    })
}

/// The way back from a note's board. A note that is on no board is reached from the list.
fn breadcrumbs(trail: Vec<BoardLink>) -> AnyView {
    let list = trail
        .first()
        .is_none_or(|first| first.id != BoardRef::Workspace)
        .then(|| ("/notes".to_owned(), text!(nav.notes)));
    let steps = list.into_iter().chain(trail.iter().map(|board| (board.id.path(), board_name(board))));
    let steps = steps.map(|(path, name)| {
        view! {
            <a href=path>
                <span>{name}</span>
                {Icon::Chevron.draw()}
            </a>
        }
    });
    view! {
        <nav class="breadcrumbs" aria-label=text!(board.trail)>
            {steps.collect_view()}
        </nav>
    }
    .into_any()
}
