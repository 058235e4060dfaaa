//! The stages of one import: reading the files, the preview, storing, and the report.

use domain::{Error, ImportChoices, ImportPreview, ImportReport};
use leptos::{prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;
use web_sys::FileList;

use super::{preview, report, upload::Upload};
use crate::{
    platform::{browser, error::AppError},
    widgets::app_state::AppState,
};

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
    /// The progress, which is `None` until the upload has ended.
    percent: ArcRwSignal<Option<u8>>,
}

pub fn begin(app: AppState, files: Option<FileList>) {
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
            view! {
                <p role="status">{words.clone()}</p>
                <progress aria-label=words max=100 value=move || percent.get() />
            }
            .into_any()
        };
        Effect::new(|| browser::focus_in_place("dialog [data-first]"));
        match self.stage.get() {
            Stage::Reading => waiting(text!(import.reading)),
            Stage::Storing => waiting(text!(import.storing)),
            Stage::Preview(preview) => {
                let (import, choices) = (self.clone(), self.choices.clone().into());
                preview::draw(self.app, self.upload.clone(), choices, preview, move || import.clone().store())
            }
            Stage::Done(report) => report::draw(self.app, report),
            Stage::Failed(error) => {
                let reason = AppError(error).message();
                view! {
                    <p class="problem" role="alert">
                        {text!(import.failed, name = &self.upload.name, reason)}
                    </p>
                }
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
