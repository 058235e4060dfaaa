//! An honest word on whether the note is saved, and what to do when it cannot be.

use domain::{Error, NoteId, Problem, limits};
use leptos::prelude::*;

use crate::{
    platform::error::AppError,
    sync::{
        drafts::{DraftText, NoteDraft, SaveStatus},
        typed_values::TypedValues,
    },
    ui::Icon,
    widgets::app_state::AppState,
};

#[component]
pub fn SaveState(id: NoteId, status: RwSignal<SaveStatus>) -> impl IntoView {
    let (AppState { live, drafts, .. }, values) = (AppState::get(), TypedValues::get());
    // The app's signals can wake these closures just after the panel's are disposed of.
    let status = move || status.try_get().unwrap_or(SaveStatus::Saved);
    let failed = move || {
        matches!(status(), SaveStatus::Failed { .. } | SaveStatus::Conflict(_))
            || (live.is_writing() && (live.stalled.get() || live.signed_out.get()))
    };
    let is_saving =
        move || status() == SaveStatus::Saving || live.is_writing() || drafts.uploading.read().contains(&id);
    let words = move || match () {
        () if failed() => (Some(Icon::Alert.draw()), text!(editor.not_saved)),
        () if values.any_in(id) => (None, text!(editor.editing)),
        () if is_saving() => (None, text!(editor.saving)),
        () => (Some(Icon::Check.draw()), text!(editor.saved)),
    };
    view! {
        <span class="save-state" class:failed=failed role="status">
            {words}
        </span>
    }
}

#[component]
pub fn SaveProblem(draft: StoredValue<NoteDraft>, status: RwSignal<SaveStatus>) -> impl IntoView {
    let choice = move |label: String, choose: fn(&mut DraftText, &DraftText)| {
        view! {
            <button class="button" on:click=move |_| draft.read_value().resolve(choose)>
                {label}
            </button>
        }
    };
    move || match status.get() {
        SaveStatus::Saved | SaveStatus::Saving => ().into_any(),
        SaveStatus::Failed { error, kept } => {
            let reason = match error {
                AppError(Error::Invalid(Problem::OverLimit { limit: limits::BODY_BYTES, .. })) => {
                    text!(editor.too_large, limit = limits::BODY_BYTES >> 20)
                }
                other => other.message(),
            };
            let message = if kept { text!(editor.kept_here, reason) } else { text!(editor.only_here, reason) };
            view! { <p class="notice trouble">{message}</p> }.into_any()
        }
        SaveStatus::Conflict(theirs) => view! {
            <div class="notice trouble conflict" role="alert">
                <p>{text!(editor.conflict)}</p>
                <pre tabindex="0">
                    <strong>{theirs.title}</strong>
                    {format!("\n{}", theirs.body)}
                </pre>
                {choice(text!(editor.keep_both), DraftText::append)}
                {choice(text!(editor.keep_mine), |_, _| {})}
                {choice(text!(editor.take_theirs), DraftText::clone_from)}
            </div>
        }
        .into_any(),
    }
}
