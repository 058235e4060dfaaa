//! What can be done with the selected cards.

use leptos::{ev::MouseEvent, prelude::*};

use super::state::BoardState;
use crate::{
    sync::edits::Edit,
    ui::{Icon, IconButton},
    widgets::{assignees::assignee_menu, loading::with_code, note_menu::move_menu, tag_menus::tag_picker, triage},
};

lazy! {
    static BAR in everyday: fn(BoardState) -> AnyView = bar;
}

#[component]
pub fn SelectionBar(state: BoardState) -> impl IntoView {
    let has_selection = Memo::new(move |_| !state.selected.read().is_empty());
    move || has_selection.get().then(|| with_code(&BAR, move |bar| untrack(|| bar(state))))
}

fn bar(state: BoardState) -> AnyView {
    let (app, selected) = (state.app, state.selected);
    let clear = move || _ = selected.try_set(Vec::new());
    let chosen = move |event: MouseEvent| {
        app.overlay.at(&event);
        state.cards(&selected.get())
    };
    let button = move |icon, label, act: triage::Act| view! { <IconButton icon label on:click=move |event| act(app, &chosen(event)) /> };
    view! {
        <div class="selection-bar" role="toolbar" aria-label=text!(board.selection)>
            <strong>{move || text!(board.selected, count = selected.read().len())}</strong>
            <button
                class="button writes"
                aria-haspopup="menu"
                on:click=move |event| move_menu(app, &chosen(event), clear)
            >
                {text!(board.move_to)}
            </button>
            {button(Icon::Tag, text!(tags.edit), tag_picker)}
            {button(Icon::Person, text!(team.assign), assignee_menu)}
            {button(Icon::Calendar, text!(triage.due), triage::due_menu)}
            {button(Icon::Flag, text!(triage.priority), triage::priority_menu)}
            {move || button(
                Icon::Archive,
                if app.url_state.filters.read().shows_archive() { text!(archive.restore) } else { text!(archive.put) },
                triage::toggle_archived,
            )}
            <IconButton
                icon=Icon::Trash
                label=text!(trash.put)
                on:click=move |_| app.edits.make(Edit::Trash(selected.get()))
            />
            <IconButton icon=Icon::Close label=text!(board.clear_selection) on:click=move |_| clear() />
        </div>
    }
    .into_any()
}
