//! What an import would bring, and what there is to choose about it.

use domain::{Ambiguity, ColumnRole, ImportChoices, ImportPreview, MappedColumn};
use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use send_wrapper::SendWrapper;

use super::{guesses, labels, report, upload::Upload};
use crate::{
    platform::{error::AppError, import_error, names::note_title},
    ui::problem_line,
    widgets::{app_state::AppState, property_menus::kind_name},
};

/// `confirm` stores the import with whatever `choices` then holds.
pub fn draw(
    app: AppState,
    upload: SendWrapper<Upload>,
    choices: RwSignal<ImportChoices>,
    preview: ImportPreview,
    confirm: impl Fn() + 'static,
) -> AnyView {
    let (preview, problem, asked) = (RwSignal::new(preview), RwSignal::new(None), StoredValue::new(0));
    let upload = StoredValue::new(upload);
    // Another role changes the counts, and may raise another question.
    let read_again = move || {
        asked.update_value(|asked| *asked += 1);
        let (number, upload) = (asked.get_value(), upload.get_value());
        let unanswered =
            ImportChoices { day_first: None, decimal_comma: None, as_workspace_board: false, ..choices.get() };
        spawn_local(async move {
            let read = upload.preview(&unanswered).await;
            if asked.try_get_value() == Some(number) {
                problem.set(read.map(|read| preview.set(read)).err().map(|error| AppError(error).message()));
            }
        });
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        choices.write().as_workspace_board &= preview.read().may_be_workspace_board;
        confirm();
    };
    let questions = Memo::new(move |_| {
        let mut questions = preview.get().questions;
        questions.sort_by_key(|question| matches!(question, Ambiguity::DecimalMark { .. }));
        questions.dedup_by_key(|question| std::mem::discriminant(question));
        questions
    });
    let columns = Memo::new(move |_| Vec::from_iter(preview.read().mapping.iter().map(|column| column.name.clone())));
    let rows = move || {
        let rows = columns.get().into_iter().enumerate().map(|(index, name)| {
            row(name, Signal::derive(move || preview.read().mapping.get(index).cloned()), choices, read_again)
        });
        rows.collect_view()
    };
    let titles = move || {
        let ImportPreview { titles, report, .. } = preview.get();
        let shown: Vec<_> = titles.iter().map(|title| note_title(title)).collect();
        shown.join(" · ") + if report.notes > titles.len() { " …" } else { "" }
    };
    view! {
        <form on:submit=submit>
            {move || report::counts(&preview.read().report)} <small class="titles">{titles}</small>
            {guesses::draw(&preview.get_untracked().report.remarks, choices, read_again)}
            <ul class="mapping" aria-label=text!(import.columns) hidden=move || columns.read().is_empty()>
                {rows}
            </ul> {move || guesses::people(app, preview.get().people, choices, read_again)}
            {move || questions.get().into_iter().map(|question| ask(question, choices)).collect_view()}
            <label class="tick" hidden=move || !preview.read().may_be_workspace_board>
                <input
                    type="checkbox"
                    on:change=move |event| choices.write().as_workspace_board = event_target_checked(&event)
                />
                {text!(import.as_workspace_board)}
            </label> {move || report::remarks(&preview.read().report, false)} {problem_line(problem)} <footer>
                <button type="button" class="button" on:click=move |_| app.overlay.close()>
                    {text!(common.cancel)}
                </button>
                <button
                    class="button primary"
                    data-first
                    disabled=move || preview.read().report.notes + preview.read().report.columns == 0
                >
                    {text!(import.title)}
                </button>
            </footer>
        </form>
    }
    .into_any()
}

fn row(
    name: String,
    current: Signal<Option<MappedColumn>>,
    choices: RwSignal<ImportChoices>,
    changed: impl Fn() + 'static,
) -> AnyView {
    let option = move |role: ColumnRole| {
        view! {
            <option value=role.name() prop:selected=move || current.get().is_some_and(|it| it.role == role)>
                {labels::role(role)}
            </option>
        }
    };
    let kind = move || current.get().and_then(|column| column.kind).map(|kind| format!("{} · ", kind_name(kind)));
    let (column, example) = (name.clone(), move || current.get().map(|column| column.example));
    let choose = move |event| {
        let Some(role) = ColumnRole::ALL.into_iter().find(|role| role.name() == event_target_value(&event)) else {
            return;
        };
        let is_single = matches!(role, ColumnRole::Title | ColumnRole::Status);
        choices.update(|choices| {
            choices.roles.retain(|(name, other)| *name != column && !(is_single && *other == role));
            choices.roles.push((column.clone(), role));
        });
        changed();
    };
    view! {
        <li>
            <span>{name.clone()} <small>{kind} {example}</small></span>
            <select class="field" aria-label=name on:change=choose>
                {ColumnRole::ALL.map(option)}
            </select>
        </li>
    }
    .into_any()
}

fn ask(question: Ambiguity, choices: RwSignal<ImportChoices>) -> AnyView {
    let is_date = matches!(question, Ambiguity::DayOrMonth { .. });
    let answers = match is_date {
        true => [text!(import.day_first), text!(import.month_first)],
        false => [text!(import.decimal_comma), text!(import.decimal_point)],
    };
    let answers = answers.into_iter().zip([true, false]).map(|(label, value)| {
        let answer = move |_| {
            choices.update(|choices| {
                *(if is_date { &mut choices.day_first } else { &mut choices.decimal_comma }) = Some(value)
            });
        };
        view! {
            <label class="tick">
                <input type="radio" required name=is_date.to_string() on:change=answer />
                {label}
            </label>
        }
    });
    view! {
        <fieldset class="choices">
            <legend>{import_error::ambiguity(&question)}</legend>
            {answers.collect_view()}
        </fieldset>
    }
    .into_any()
}
