//! Importing what is dropped anywhere on the app, or picked from the sidebar: a preview, a progress bar, then a report.

mod drop_zone;
mod preview;
mod report;
mod upload;
pub mod wording;

use domain::{Error, ImportChoices, ImportPreview, ImportReport};
pub use drop_zone::DropZone;
use leptos::{prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;
use web_sys::{FileList, HtmlInputElement};

use self::upload::Upload;
use crate::{app_state::AppState, export, fault::Fault, here, ui::Icon};

#[derive(Clone)]
enum Stage {
    Reading,
    Preview(ImportPreview),
    Storing,
    Done(ImportReport),
    Failed(Error),
}

/// One import, from its preview to its report. It outlives its sheet.
#[derive(Clone)]
struct Import {
    app: AppState,
    upload: SendWrapper<Upload>,
    stage: ArcRwSignal<Stage>,
    choices: ArcRwSignal<ImportChoices>,
    /// Once the server has the file.
    percent: ArcRwSignal<Option<u8>>,
}

#[component]
pub fn ImportButton(menu_open: RwSignal<bool>) -> impl IntoView {
    let app = AppState::get();
    let click = move |_| {
        menu_open.set(false);
        open(app);
    };
    view! { <button class="nav-link import" on:click=click>{Icon::Import.draw()} <span>{text!(import.button)}</span></button> }
}

fn open(app: AppState) {
    app.overlay.sheet(text!(import.button), move || {
        let picker = move |label: String, is_folder: bool| {
            let picked = move |event| begin(app, event_target::<HtmlInputElement>(&event).files());
            let field = view! { <input class="unseen" type="file" multiple on:change=picked /> };
            view! { <label class="button">{label} {field.attr("webkitdirectory", is_folder)}</label> }
        };
        let importing = here::may_write().then(|| {
            view! {
                <h3>{text!(import.title)}</h3>
                <p>{text!(import.hint)}</p>
                <div class="controls">{picker(text!(import.choose_files), false)} {picker(text!(import.choose_folder), true)}</div>
            }
        });
        view! {
            <div class="transfer">
                {importing}
                <h3>{text!(export.title)}</h3>
                <p>{text!(export.hint)}</p>
                <div class="controls">
                    <button class="button" on:click=move |_| export::vault(app, None)>{Icon::Export.draw()} {text!(export.workspace)}</button>
                </div>
            </div>
        }
        .into_any()
    });
}

fn begin(app: AppState, files: Option<FileList>) {
    let Some(upload) = files.and_then(Upload::of) else { return };
    let (choices, percent) = Default::default();
    let import =
        Import { app, upload: SendWrapper::new(upload), stage: ArcRwSignal::new(Stage::Reading), choices, percent };
    import.show();
    spawn_local(async move {
        let preview = import.upload.preview(&ImportChoices::default()).await;
        import.stage.set(preview.map_or_else(Stage::Failed, Stage::Preview));
    });
}

impl Import {
    fn show(&self) {
        let import = self.clone();
        self.app.overlay.sheet(text!(import.heading, name = &self.upload.name), move || {
            let import = import.clone();
            view! { <div class="transfer">{move || import.draw()}</div> }.into_any()
        });
    }

    fn draw(&self) -> AnyView {
        let percent = self.percent.clone();
        let waiting = |words: String| {
            view! { <p role="status">{words.clone()}</p> <progress aria-label=words max=100 value=move || percent.get() /> }.into_any()
        };
        Effect::new(|| crate::browser::focus_in_place("dialog [data-first]"));
        match self.stage.get() {
            Stage::Reading => waiting(text!(import.reading)),
            Stage::Storing => waiting(text!(import.storing)),
            Stage::Preview(preview) => preview::draw(self, preview),
            Stage::Done(report) => report::draw(self.app, report),
            Stage::Failed(error) => {
                let reason = Fault(error).message();
                view! { <p class="problem" role="alert">{text!(import.failed, name = &self.upload.name, reason)}</p> }
                    .into_any()
            }
        }
    }

    fn store(self) {
        self.stage.set(Stage::Storing);
        spawn_local(async move {
            let stored =
                self.upload.store(&self.choices.get_untracked(), |percent| self.percent.set(Some(percent))).await;
            self.stage.set(stored.map_or_else(Stage::Failed, Stage::Done));
            self.app.live.refresh();
            if !untrack(|| self.app.overlay.is_open()) {
                self.show();
            }
        });
    }
}
