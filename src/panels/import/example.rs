//! The example project. It comes in as an import, so it is one change, which one undo takes back.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use chrono::Duration;
use domain::{BoardRef, Edit, ImportReport};
use leptos::task::spawn_local;

use super::{flow::first_choices, upload::Upload};
use crate::{
    platform::{browser, error::AppError, toasts::Toast},
    sync::edits::Step,
    widgets::app_state::AppState,
};

/// A second click meanwhile would offer to undo an import that brought nothing.
static IS_ON_ITS_WAY: AtomicBool = AtomicBool::new(false);

pub fn add(app: AppState) {
    let [past, today, soon, later] = [-2, 0, 3, 12].map(|days| (browser::today() + Duration::days(days)).to_string());
    let board = text!(example.board_text, past, today, soon, later);
    let files = [
        (format!("{}.md", text!(example.board)), format!("---\nkanban-plugin: board\n---\n\n{board}")),
        (format!("{}.md", text!(example.note)), text!(example.note_text)),
        (format!("{}.csv", text!(example.table)), text!(example.table_text)),
    ];
    let Some(upload) = Upload::of_texts(&files).filter(|_| !IS_ON_ITS_WAY.swap(true, Relaxed)) else { return };
    spawn_local(async move {
        match upload.store(&first_choices(app), drop).await {
            Ok(ImportReport { change, board, .. }) => {
                change.into_iter().for_each(|change| app.edits.record(Step::Changes(vec![change])));
                _ = app.rows.catch_up().await;
                app.url_state.go(BoardRef::of(board).path());
                let undo = Arc::new(move || {
                    app.edits.make(Edit::Undo(Vec::from_iter(change)));
                    app.url_state.go(BoardRef::Workspace.path());
                });
                app.toasts.show(Toast {
                    text: text!(example.added),
                    action: Some((text!(common.undo), undo)),
                    ..Toast::default()
                });
            }
            Err(error) => app.toasts.error(AppError(error).message()),
        }
        IS_ON_ITS_WAY.store(false, Relaxed);
    });
}
