//! The stages of one import: reading the files, the preview, storing, and the report.

use domain::{Error, ImportChoices, ImportPreview, ImportProblem, ImportReport, Problem};
use leptos::{prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;
use web_sys::FileList;

use super::{preview, report, upload::Upload};
use crate::{
    platform::{browser, error::AppError},
    sync::edits::Step,
    widgets::{app_state::AppState, triage::due_property},
};

#[derive(Clone)]
enum Stage {
    Reading,
    Preview(ImportPreview),
    Storing,
    Done(ImportReport),
    Failed(Error),
    /// No answer came, so it may have been stored or not.
    Unknown,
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

/// Due dates go to the workspace's property for them, or to one that is named in its person's language.
pub fn first_choices(app: AppState) -> ImportChoices {
    ImportChoices { due_name: Some(untrack(|| due_property(app, &[])).name), ..ImportChoices::default() }
}

pub fn begin(app: AppState, files: Option<FileList>) {
    let Some(upload) = files.and_then(Upload::of) else { return };
    let (choices, percent) = (ArcRwSignal::new(first_choices(app)), Default::default());
    let import =
        Import { app, upload: SendWrapper::new(upload), stage: ArcRwSignal::new(Stage::Reading), choices, percent };
    import.show();
    spawn_local(async move {
        let preview = import.upload.preview(&import.choices.get_untracked()).await;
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
            Stage::Unknown => {
                let import = self.clone();
                view! {
                    <p class="problem" role="alert">
                        {text!(import.unknown, name = &self.upload.name)}
                    </p>
                    <footer>
                        <button class="button primary" data-first on:click=move |_| import.clone().store()>
                            {text!(import.retry)}
                        </button>
                    </footer>
                }
                .into_any()
            }
            Stage::Failed(error) => {
                let reason = AppError(error).message();
                view! {
                    <p class="problem" role="alert" tabindex="-1" data-first>
                        {text!(import.failed, name = &self.upload.name, reason)}
                    </p>
                }
                .into_any()
            }
        }
    }

    fn store(self) {
        let mut was_unanswered = matches!(*self.stage.read_untracked(), Stage::Unknown);
        self.stage.set(Stage::Storing);
        spawn_local(async move {
            let choices = self.choices.get_untracked();
            let send = || self.upload.store(&choices, |percent| self.percent.set(Some(percent)));
            let stored = match send().await {
                Err(Error::Unavailable) => {
                    was_unanswered = true;
                    send().await
                }
                answer => answer,
            };
            if let Ok(ImportReport { change: Some(change), .. }) = stored {
                self.app.edits.record(Step::Changes(vec![change]));
            }
            self.stage.set(match stored {
                Ok(report) => Stage::Done(report),
                // Only a refusal of the file itself shows that the earlier attempt failed too.
                Err(Error::Invalid(problem)) if problem != Problem::Import(ImportProblem::Truncated) => {
                    Stage::Failed(problem.into())
                }
                Err(_) if was_unanswered => Stage::Unknown,
                Err(error) => Stage::Failed(error),
            });
            self.app.live.refresh();
            if !untrack(|| self.app.overlay.is_open()) {
                self.show();
            }
        });
    }
}
