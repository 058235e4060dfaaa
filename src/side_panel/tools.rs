//! The bar above the open note.

use domain::NoteSummary;
use leptos::prelude::*;

use super::{draft::Status, history::open_history, save_state::SaveState, writing::Writer};
use crate::{
    app_state::AppState,
    edits::Edit,
    notes::note_menu,
    shell::ChatOpener,
    ui::{Icon, IconButton, Item, MenuButton},
};

#[component]
pub fn Tools(note: Memo<NoteSummary>, status: RwSignal<Status>, writer: Writer) -> impl IntoView {
    let app = AppState::get();
    let (address, id) = (app.address, note.read_untracked().id);
    let live = Memo::new(move |_| !note.read().trashed);
    let menu = move || {
        let note = note.get();
        let remove_board = note.has_board.then(|| {
            Item::new(text!(details.delete_board), move || {
                app.edits.make(Edit::DeleteBoard(id));
                if address.path.get_untracked() == domain::BoardRef::Note(id).path() {
                    address.go(format!("/notes?note={id}"));
                }
            })
        });
        note_menu(app, &note, remove_board.map(|item| item.icon(Icon::Close)).into_iter().collect());
    };
    let size = move || if address.full.get() { text!(note.as_panel) } else { text!(note.as_page) };
    view! {
        <div class="panel-tools">
            <a class="icon-button panel-size" href=move || address.with_full_page(!address.full.get()) aria-label=size title=size>
                {move || if address.full.get() { Icon::Shrink.draw() } else { Icon::Expand.draw() }}
            </a>
            {if crate::here::may_write() { view! { <SaveState status /> }.into_any() } else { view! { <span class="save-state">{text!(access.read)}</span> }.into_any() }}
            <ChatOpener />
            <Show when=move || live.get()>
                <IconButton icon=Icon::Clip label=text!(files.attach) attr:hidden=!crate::here::may_write() on:click=move |_| writer.pick_files() />
                <IconButton icon=Icon::History label=text!(history.title) on:click=move |_| open_history(app, id) />
                <MenuButton label=text!(note.options) open=menu />
            </Show>
        </div>
    }
}
