//! Saving the view on screen under a name.

use domain::replica::same_name;
use domain::{BoardRef, SavedView, View, ViewId};
use leptos::prelude::*;

use crate::{
    platform::browser,
    sync::edits::Edit,
    ui::{Icon, Item},
    widgets::{app_state::AppState, questions::Question},
};

/// Offers to save the view, or, once it is saved, names it and opens its menu.
#[component]
pub fn SaveView(board: Option<BoardRef>) -> impl IntoView {
    let app = AppState::get();
    let saved = Memo::new(move |_| {
        let here = app.url_state.of_view();
        app.catalog.read().named_views().find(|view| view.url() == here).cloned()
    });
    // The saved view that the one on screen grew from.
    let origin = Memo::new(move |last: Option<&Option<SavedView>>| {
        let is_blank = *app.url_state.view.read() == View::default();
        saved.get().or(last.cloned().flatten().filter(|_| !is_blank))
    });
    Effect::new(move || origin.track());
    let open = move |event: leptos::ev::MouseEvent| {
        app.overlay.at(&event);
        let (saved, origin) = (saved.get(), origin.get());
        lazily!(offer(app: AppState, board: Option<BoardRef>, saved: Option<SavedView>, origin: Option<SavedView>));
    };
    view! {
        <Show when=move || *app.url_state.view.read() != View::default()>
            <button class="button quiet save-view writes" aria-haspopup="dialog" on:click=open>
                {Icon::Bookmark.draw()}
                <span>{move || saved.get().map_or_else(|| text!(views.save), |view| view.name)}</span>
            </button>
        </Show>
    }
}

fn offer(app: AppState, board: Option<BoardRef>, saved: Option<SavedView>, origin: Option<SavedView>) {
    match (saved, origin) {
        (Some(view), _) => view_menu(app, view),
        (None, Some(origin)) => {
            let label = text!(views.update, name = &origin.name);
            let query = app.url_state.query_of(&app.url_state.view.read());
            let update = app.item(label, Edit::SaveView(SavedView { query, ..origin }));
            let new = Item::new(text!(views.save_new), move || save(app, board));
            app.overlay.menu(text!(views.save), [update.icon(Icon::Bookmark), new.icon(Icon::Plus)]);
        }
        (None, None) => save(app, board),
    }
}

fn save(app: AppState, board: Option<BoardRef>) {
    let question = Question { hint: text!(views.hint), ..Question::text(text!(views.name), "") };
    app.overlay.ask(question, move |name| {
        let same = app.catalog.read_untracked().views.iter().find(|view| same_name(&view.name, &name)).cloned();
        let id = same.as_ref().map_or_else(|| ViewId::from_random(browser::random), |view| view.id);
        let query = app.url_state.query_of(&app.url_state.view.read_untracked());
        let edit = Edit::SaveView(SavedView { id, name, board, query });
        let make = move || app.edits.make(edit.clone());
        match same {
            Some(view) => app.overlay.confirm(text!(views.taken, name = view.name), text!(views.replace), make),
            None => make(),
        }
    });
}

fn view_menu(app: AppState, view: SavedView) {
    let (label, delete) = (view.name.clone(), app.item(text!(common.delete), Edit::DeleteView(view.id)));
    let rename = Item::new(text!(common.rename), move || {
        let view = view.clone();
        let question = Question::text(text!(views.name), &view.name);
        app.overlay.ask(question, move |name| app.edits.make(Edit::SaveView(SavedView { name, ..view.clone() })));
    });
    app.overlay.menu(label, [rename.icon(Icon::Pencil), delete.icon(Icon::Trash).danger()]);
}
