//! The bar above the open note.

use domain::NoteSummary;
use leptos::prelude::*;

use super::{history::open_history, text_fields::Writer};
use crate::{
    platform::session,
    sync::edits::Edit,
    ui::{Icon, IconButton, Item, MenuButton},
    widgets::{app_state::AppState, note_menu::note_menu, page_header::ChatOpener, save_state::SaveState},
};

#[component]
pub fn Toolbar(note: Memo<NoteSummary>, writer: Writer) -> impl IntoView {
    let app = AppState::get();
    let (url_state, id) = (app.url_state, note.read_untracked().id);
    let live = Memo::new(move |_| !note.read().trashed);
    let menu = move || {
        let note = note.get();
        let remove_board = note.has_board.then(|| {
            Item::new(text!(details.delete_board), move || {
                app.edits.make(Edit::DeleteBoard(id));
                if url_state.path.get_untracked() == domain::BoardRef::Note(id).path() {
                    url_state.go(format!("/notes?note={id}"));
                }
            })
        });
        note_menu(app, &note, remove_board.map(|item| item.icon(Icon::Close)).into_iter().collect());
    };
    let size = move || if url_state.full.get() { text!(note.as_panel) } else { text!(note.as_page) };
    view! {
        <div class="panel-tools">
            <a
                class="icon-button panel-size"
                href=move || url_state.with_full_page(!url_state.full.get())
                aria-label=size
                title=size
            >
                {move || if url_state.full.get() { Icon::Shrink.draw() } else { Icon::Expand.draw() }}
            </a>
            {if session::may_write() {
                view! { <SaveState /> }.into_any()
            } else {
                view! { <span class="save-state">{text!(access.read)}</span> }.into_any()
            }}
            <ChatOpener />
            <Show when=move || live.get()>
                <IconButton
                    icon=Icon::Clip
                    label=text!(files.attach)
                    attr:hidden=!session::may_write()
                    on:click=move |_| writer.pick_files()
                />
                <IconButton icon=Icon::History label=text!(history.title) on:click=move |_| open_history(app, id) />
                <MenuButton label=text!(note.options) open=menu />
            </Show>
        </div>
    }
}
