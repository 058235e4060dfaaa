//! Importing a file that is dropped anywhere on the app, or picked from the sidebar.

use domain::{BoardRef, Error, ImportProblem, ImportReport, Remark, limits};
use gloo_net::http::Request;
use leptos::{ev, prelude::*, task::spawn_local};
use web_sys::{DragEvent, File, FileList, HtmlInputElement};

use crate::{
    address::Address,
    browser,
    fault::Fault,
    here,
    ui::{Icon, Toast, Toasts},
};

#[derive(Clone, Copy)]
pub struct Importer {
    /// The name of the file that is going in.
    busy: RwSignal<Option<String>>,
    address: Address,
    toasts: Toasts,
}

impl Importer {
    pub fn provide(address: Address, toasts: Toasts) {
        provide_context(Self { busy: RwSignal::new(None), address, toasts });
    }

    fn import(self, files: Option<FileList>) {
        let files: Vec<_> =
            files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))).collect();
        spawn_local(async move {
            let mut failures = Vec::new();
            for file in files {
                self.busy.set(Some(file.name()));
                match upload(&file).await {
                    Ok(report) => {
                        self.address.go(BoardRef::Note(report.board).path());
                        self.toasts.show(summary(&report));
                    }
                    Err(error) => {
                        failures.push(text!(import.failed, name = file.name(), reason = Fault(error).message()))
                    }
                }
            }
            self.busy.set(None);
            // Opening a board clears errors, so those of the other files wait until it is open.
            request_animation_frame(move || failures.into_iter().for_each(|failure| self.toasts.error(failure)));
        });
    }
}

#[component]
pub fn ImportButton() -> impl IntoView {
    let importer: Importer = expect_context();
    let picked = move |event| {
        let input: HtmlInputElement = event_target(&event);
        importer.import(input.files());
        input.set_value("");
    };
    view! {
        <label class="nav-link writes">
            {Icon::Import.draw()}
            <span>{text!(import.button)}</span>
            <input class="unseen" type="file" accept=".json,application/json" on:change=picked />
        </label>
    }
}

#[component]
pub fn DropZone() -> impl IntoView {
    let importer: Importer = expect_context();
    let hovering = RwSignal::new(false);
    let has_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    // Over the open note, a file is an attachment.
    let is_for_note =
        |event: &DragEvent| matches!(event_target::<web_sys::Element>(event).closest(".panel"), Ok(Some(_)));
    browser::listen(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            hovering.set(!is_for_note(&event));
        }
    });
    browser::listen(ev::dragleave, move |event| {
        hovering.update(|hovering| *hovering &= event.related_target().is_some())
    });
    browser::listen(ev::drop, move |event| {
        hovering.set(false);
        if has_files(&event) {
            // The editor may have redrawn the drop's target by now, so a drop that it took is known by that alone.
            if !event.default_prevented() && !is_for_note(&event) {
                importer.import(event.data_transfer().and_then(|data| data.files()));
            }
            event.prevent_default();
        }
    });
    let message = Memo::new(move |_| {
        importer.busy.get().map(|name| text!(import.busy, name)).or_else(|| hovering.get().then(|| text!(import.drop)))
    });
    move || {
        message
            .get()
            .map(|message| view! { <div class="drop-zone" role="status"><p>{Icon::Import.draw()} {message}</p></div> })
    }
}

async fn upload(file: &File) -> Result<ImportReport, Error> {
    if file.size() > limits::IMPORT_BYTES as f64 {
        return Err(ImportProblem::TooLarge.into());
    }
    let request = Request::post(&format!("{}/api/import", here::prefix()))
        .query([("name", file.name()), ("time_zone", browser::time_zone())])
        .body(file);
    let response = request.map_err(|_| Error::Internal)?.send().await.map_err(|_| Error::Unavailable)?;
    let body = response.text().await.map_err(|_| Error::Unavailable)?;
    match response.status() {
        200 => serde_json::from_str(&body).map_err(|_| Error::Internal),
        413 => Err(domain::Problem::Argument(text!(import.proxy_limit)).into()),
        _ => Err(serde_json::from_str(&body).unwrap_or(Error::Unavailable)),
    }
}

fn summary(report: &ImportReport) -> Toast {
    let off_board = (report.off_board > 0).then(|| text!(import.off_board, count = report.off_board));
    let remarks = report.remarks.iter().map(|remark| match remark {
        Remark::ChecklistWithoutCard { name } => text!(import.lost_checklist, name),
        Remark::CommentWithoutCard { text } => text!(import.lost_comment, name = text),
        Remark::CardWithoutList { title } => text!(import.lost_list, name = title),
        Remark::UnreadableDate { title, value } => text!(import.bad_date, name = title, value),
    });
    Toast {
        text: text!(import.done, name = &report.title, count = report.cards),
        details: off_board.into_iter().chain(remarks).collect(),
        stays: !report.remarks.is_empty(),
        ..Toast::default()
    }
}
