//! Three ways to begin, below the board of a workspace that has hardly anything yet.

use domain::replica::Catalog;
use leptos::prelude::*;

use crate::{
    panels::import,
    platform::{session, storage},
    ui::Icon,
    widgets::{app_state::AppState, templates::new_from_template},
};

/// As many as an account starts with.
const MOST_CARDS: usize = 4;

pub fn first_steps() -> AnyView {
    let app = AppState::get();
    let dismissed = storage::persisted_text(format!("first-steps{}", session::api_prefix()));
    let is_shown = Memo::new(move |_| {
        let is_on_board = *app.url_state.path.read() == "/board" && app.url_state.note.read().is_none();
        is_on_board && session::may_write() && dismissed.read().is_empty() && is_bare(&app.catalog.read())
    });
    let way = move |icon: Icon, title: String, hint: String, take: fn(AppState)| {
        view! {
            <button on:click=move |_| take(
                app,
            )>
                {icon.draw()} <span>
                    <b>{title}</b>
                    <small>{hint}</small>
                </span>
            </button>
        }
    };
    let draw = move || {
        view! {
            <section class="first-steps" aria-label=text!(first.title)>
                <header>
                    <h2>{text!(first.title)}</h2>
                    <button
                        class="icon-button"
                        aria-label=text!(first.hide)
                        title=text!(first.hide)
                        on:click=move |_| dismissed.set("yes".into())
                    >
                        {Icon::Close.draw()}
                    </button>
                </header>
                <div>
                    {way(Icon::Import, text!(first.files), text!(first.files_hint), import::choose_files)}
                    {way(
                        Icon::Copy,
                        text!(first.template),
                        text!(first.template_hint),
                        |app| lazily!(new_from_template(app: AppState)),
                    )} {way(Icon::Eye, text!(first.example), text!(first.example_hint), import::add_example)}
                </div>
            </section>
        }
    };
    (move || is_shown.get().then(draw)).into_any()
}

fn is_bare(catalog: &Catalog) -> bool {
    let [only] = &catalog.boards[..] else { return false };
    catalog.tags.is_empty()
        && catalog.properties.is_empty()
        && only.pending_total() + only.finished_total() <= MOST_CARDS
}
