//! Importing what is dropped anywhere on the app, or picked from the sidebar: a preview, a progress bar, then a report.

mod drop_zone;
mod example;
mod flow;
mod guesses;
mod labels;
mod preview;
mod report;
mod upload;

use leptos::prelude::*;
use web_sys::HtmlInputElement;

pub use self::drop_zone::DropZone;
use crate::{
    platform::session,
    ui::Icon,
    widgets::{app_state::AppState, export},
};

#[component]
pub fn ImportButton(menu_open: RwSignal<bool>) -> impl IntoView {
    let app = AppState::get();
    let click = move |_| {
        menu_open.set(false);
        choose_files(app);
    };
    view! {
        <button class="nav-link import" on:click=click>
            {Icon::Import.draw()}
            <span>{text!(import.button)}</span>
        </button>
    }
}

pub fn choose_files(app: AppState) {
    lazily!(open(app: AppState));
}

pub fn add_example(app: AppState) {
    use example::add;
    lazily!(add(app: AppState));
}

fn open(app: AppState) {
    app.overlay.sheet(text!(import.button), move || {
        let picker = move |label: String, is_folder: bool| {
            let picked = move |event| flow::begin(app, event_target::<HtmlInputElement>(&event).files());
            let field = view! { <input class="unseen" type="file" multiple on:change=picked /> };
            view! { <label class="button">{label} {field.attr("webkitdirectory", is_folder)}</label> }
        };
        let importing = session::may_write().then(|| {
            view! {
                <h3>{text!(import.title)}</h3>
                <p>{text!(import.hint)}</p>
                <div class="controls">
                    {picker(text!(import.choose_files), false)} {picker(text!(import.choose_folder), true)}
                </div>
            }
        });
        view! {
            <div class="transfer">
                {importing} <h3>{text!(export.title)}</h3> <p>{text!(export.hint)}</p> <div class="controls">
                    <button class="button" on:click=move |_| export::vault(app, None)>
                        {Icon::Export.draw()}
                        {text!(export.workspace)}
                    </button>
                </div>
            </div>
        }
        .into_any()
    });
}
