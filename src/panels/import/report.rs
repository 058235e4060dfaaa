//! What came in, what did not, and why.

use domain::ImportReport;
use leptos::prelude::*;

use super::labels;
use crate::{sync::edits::Edit, widgets::app_state::AppState};

pub fn draw(app: AppState, report: ImportReport) -> AnyView {
    let undo = report.change.map(|change| {
        let undo = move |_| {
            app.overlay.close();
            app.edits.make(Edit::Undo(vec![change]));
        };
        view! {
            <button class="button" on:click=undo>
                {text!(common.undo)}
            </button>
        }
    });
    let path = report.path.clone();
    let open = move |_| {
        app.overlay.close();
        app.url_state.go(path.clone());
    };
    view! {
        <p role="status">{text!(import.done, name = &report.title)}</p>
        {counts(&report)}
        {remarks(&report, true)}
        <footer>
            {undo} <button class="button primary" data-first on:click=open>
                {text!(import.open)}
            </button>
        </footer>
    }
    .into_any()
}

pub fn counts(report: &ImportReport) -> AnyView {
    let &ImportReport { notes, boards, columns, cards, off_board, archived, folders, files, known, .. } = report;
    let counts = [
        (boards, text!(import.boards, count = boards)),
        (columns, text!(import.column_count, count = columns)),
        (cards, text!(import.cards, count = cards)),
        (
            off_board,
            if boards > 0 { text!(import.off_board, count = off_board) } else { text!(note.total, count = off_board) },
        ),
        (archived, text!(archive.count, count = archived)),
        (folders, text!(tree.folders, count = folders)),
        (files, text!(import.attachments, count = files)),
    ];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| view! { <li>{words}</li> });
    view! {
        <ul class="counts" hidden=notes + columns == 0>
            {counts.collect_view()}
        </ul>
        <p hidden=known == 0>{text!(import.known, count = known)} " " <small>{text!(import.again)}</small></p>
    }
    .into_any()
}

pub fn remarks(report: &ImportReport, open: bool) -> AnyView {
    let items = report.remarks.iter().map(|remark| view! { <li>{labels::remark(remark)}</li> });
    view! {
        <details open=open hidden=report.remarks.is_empty()>
            <summary>{text!(import.remarks, count = report.remarks.len())}</summary>
            <ul tabindex="0">{items.collect_view()}</ul>
        </details>
    }
    .into_any()
}
