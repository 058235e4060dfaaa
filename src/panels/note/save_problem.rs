//! Why a note's text is not saved, and what to do about that.

use domain::{Error, Problem, limits};
use leptos::prelude::*;

use crate::{
    platform::error::AppError,
    sync::drafts::{DraftText, NoteDraft, SaveStatus},
};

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
        // The indicator says that it is waiting.
        SaveStatus::Failed { error, kept: true } if error.is_passing() => ().into_any(),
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
                {choice(text!(editor.keep_both), DraftText::keep_both)}
                {choice(text!(editor.keep_mine), |_, _| {})}
                {choice(text!(editor.take_theirs), DraftText::clone_from)}
            </div>
        }
        .into_any(),
    }
}
