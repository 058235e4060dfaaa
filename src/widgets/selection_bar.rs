//! What can be done with the selected cards or rows.

use domain::{NoteId, limits};
use leptos::{ev::MouseEvent, prelude::*};

use crate::{
    sync::edits::Edit,
    ui::{Icon, IconButton},
    widgets::{
        app_state::AppState, assignees::assignee_menu, loading::with_code, note_menu::move_menu, tag_menus::tag_picker,
        triage,
    },
};

pub type Selection = RwSignal<Vec<NoteId>>;

lazy! {
    static BAR in everyday: fn(Selection) -> AnyView = bar;
}

#[component]
pub fn SelectionBar(selected: Selection) -> impl IntoView {
    let has_selection = Memo::new(move |_| !selected.read().is_empty());
    move || has_selection.get().then(|| with_code(&BAR, move |bar| untrack(|| bar(selected))))
}

/// Adds notes to a selection, as far as there is room.
pub fn select(app: AppState, selection: Selection, ids: &[NoteId]) {
    let mut selected = selection.get_untracked();
    ids.iter()
        .take(limits::SELECTION + 1)
        .for_each(|id| selected.extend(Some(*id).filter(|id| !selected.contains(id))));
    if selected.len() > limits::SELECTION {
        selected.truncate(limits::SELECTION);
        app.toasts.error(text!(board.selection_full, limit = limits::SELECTION));
    }
    selection.set(selected);
}

fn bar(selected: Selection) -> AnyView {
    let app = AppState::get();
    let clear = move || _ = selected.try_set(Vec::new());
    let chosen = move |event: MouseEvent| {
        app.overlay.at(&event);
        let (order, shown) =
            (app.screen.notes.get().map(|notes| notes.get()).unwrap_or_default(), app.rows.shown.read());
        let rows = order.iter().filter(|id| selected.read().contains(id)).filter_map(|id| shown.notes.get(id));
        rows.map(|row| shown.summary(row)).collect::<Vec<_>>()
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
